//go:build !purego

// The NEON kernels. kernel.go says what each does. A line is four vectors: two of its even cells,
// then two of its odd ones.

#include "go_asm.h"
#include "textflag.h"

#define LINE 64
#define ODD 32
#define STEPS 192

// Instructions that the assembler lacks. They take register numbers, in the assembler's order.
#define ENCODE(opcode, m, n, d) WORD $(opcode | (m)<<16 | (n)<<5 | (d))
#define VCMHI_H8(m, n, d) ENCODE(0x6e603400, m, n, d)    // d = all ones where n > m
#define VSQDMULH_H8(m, n, d) ENCODE(0x4e60b400, m, n, d) // d = n*m >> 15, signed
#define VMUL_S4(m, n, d) ENCODE(0x4ea09c00, m, n, d)     // d = n*m
#define VMLA_S4(m, n, d) ENCODE(0x4ea09400, m, n, d)     // d += n*m
#define VUABD_S4(m, n, d) ENCODE(0x6ea07400, m, n, d)    // d = |n - m|, unsigned
#define VABS_S4(n, d) ENCODE(0x4ea0b800, 0, n, d)        // d = |n|
#define VUMINV_S4(n, d) ENCODE(0x6eb1a800, 0, n, d)      // d = the least lane of n

// The cell of each lane of a line.
DATA laneCells<>+0(SB)/8, $0x0000000200000000
DATA laneCells<>+8(SB)/8, $0x0000000600000004
DATA laneCells<>+16(SB)/8, $0x0000000a00000008
DATA laneCells<>+24(SB)/8, $0x0000000e0000000c
DATA laneCells<>+32(SB)/8, $0x0000000300000001
DATA laneCells<>+40(SB)/8, $0x0000000700000005
DATA laneCells<>+48(SB)/8, $0x0000000b00000009
DATA laneCells<>+56(SB)/8, $0x0000000f0000000d
GLOBL laneCells<>(SB), RODATA|NOPTR, $64

// EACH applies an instruction to the four vectors of two lines.
#define EACH(op, lanes, m0, m1, m2, m3, n0, n1, n2, n3, d0, d1, d2, d3) \
	op m0.lanes, n0.lanes, d0.lanes \
	op m1.lanes, n1.lanes, d1.lanes \
	op m2.lanes, n2.lanes, d2.lanes \
	op m3.lanes, n3.lanes, d3.lanes

// FOLD combines four vectors into the first.
#define FOLD(op, lanes, a, b, c, d) \
	op b.lanes, a.lanes, a.lanes \
	op d.lanes, c.lanes, c.lanes \
	op c.lanes, a.lanes, a.lanes

// HALVES combines the two halves of a vector into R8.
#define HALVES(op, v) \
	VMOV v.D[0], R8 \
	VMOV v.D[1], R9 \
	op   R9, R8

#define INTERLEAVE(lanes, a, b, first, second) \
	VZIP1 b.lanes, a.lanes, first.lanes \
	VZIP2 b.lanes, a.lanes, second.lanes

// FOUR_ROWS loads rows with unknown cells at their effective cost, and gathers their bits in V20 to V23.
#define FOUR_ROWS(a, b, c, d) \
	VLD1.P (R1)(R2), [a.B16]                                             \
	VLD1.P (R1)(R2), [b.B16]                                             \
	VLD1.P (R1)(R2), [c.B16]                                             \
	VLD1.P (R1)(R2), [d.B16]                                             \
	EACH(VCMEQ, B16, V31, V31, V31, V31, a, b, c, d, V16, V17, V18, V19) \
	EACH(VBIT, B16, V16, V17, V18, V19, V30, V30, V30, V30, a, b, c, d)  \
	EACH(VORR, B16, a, b, c, d, V20, V21, V22, V23, V20, V21, V22, V23)

#define STORE_BYTES \
	VST1.P [V0.B16, V1.B16, V2.B16, V3.B16], 64(R0)   \
	VST1.P [V4.B16, V5.B16, V6.B16, V7.B16], 64(R0)   \
	VST1.P [V8.B16, V9.B16, V10.B16, V11.B16], 64(R0) \
	VST1.P [V12.B16, V13.B16, V14.B16, V15.B16], 64(R0)

// SHUFFLE_TWICE interleaves rows n and n+8, from V0-V15 to V16-V31 and back. Four shuffles transpose.
#define SHUFFLE_TWICE \
	INTERLEAVE(B16, V0, V8, V16, V17)   \
	INTERLEAVE(B16, V1, V9, V18, V19)   \
	INTERLEAVE(B16, V2, V10, V20, V21)  \
	INTERLEAVE(B16, V3, V11, V22, V23)  \
	INTERLEAVE(B16, V4, V12, V24, V25)  \
	INTERLEAVE(B16, V5, V13, V26, V27)  \
	INTERLEAVE(B16, V6, V14, V28, V29)  \
	INTERLEAVE(B16, V7, V15, V30, V31)  \
	INTERLEAVE(B16, V16, V24, V0, V1)   \
	INTERLEAVE(B16, V17, V25, V2, V3)   \
	INTERLEAVE(B16, V18, V26, V4, V5)   \
	INTERLEAVE(B16, V19, V27, V6, V7)   \
	INTERLEAVE(B16, V20, V28, V8, V9)   \
	INTERLEAVE(B16, V21, V29, V10, V11) \
	INTERLEAVE(B16, V22, V30, V12, V13) \
	INTERLEAVE(B16, V23, V31, V14, V15)

// func gather(bytes *[2][size][size]uint8, cells []uint8, stride int, m *metric) (free bool)
TEXT ·gather(SB), NOSPLIT, $0-49
	MOVD  bytes+0(FP), R0
	MOVD  cells_base+8(FP), R1
	MOVD  stride+32(FP), R2
	MOVD  m+40(FP), R3
	FMOVQ metric_unknownDiscount(R3), F30
	VMOVI $255, V31.B16
	VSUB  V30.B16, V31.B16, V30.B16
	VMOVI $0, V20.B16
	VMOVI $0, V21.B16
	VMOVI $0, V22.B16
	VMOVI $0, V23.B16
	FOUR_ROWS(V0, V1, V2, V3)
	FOUR_ROWS(V4, V5, V6, V7)
	FOUR_ROWS(V8, V9, V10, V11)
	FOUR_ROWS(V12, V13, V14, V15)
	FOLD(VORR, B16, V20, V21, V22, V23)
	HALVES(ORR, V20)
	CMP   $0, R8
	CSET  EQ, R8
	MOVB  R8, free+48(FP)
	BEQ   done
	STORE_BYTES
	SHUFFLE_TWICE
	SHUFFLE_TWICE
	STORE_BYTES

done:
	RET

// WIDEN loads the far line as 16-bit costs times 64: its even cells in V5, its odd ones in V6, and
// the even ones after those in V7. V8 and V9 are all ones where an even or an odd cell is blocked.
#define WIDEN \
	VLD2.P 16(R1), [V5.B8, V6.B8] \
	VUSHLL $6, V5.B8, V5.H8       \
	VUSHLL $6, V6.B8, V6.H8       \
	VCMHI_H8(31, 5, 8)            \
	VCMHI_H8(31, 6, 9)            \
	VEXT   $2, V5.B16, V5.B16, V7.B16

// STORE_STEPS weighs a line of steps from the sums of their cells' costs, in V14 for the even and
// V15 for the odd ones. The multiplication is signed, so the slope comes less 2^15, and adding the
// sums makes up for that.
#define STORE_STEPS(slopeNumber, unit, evenHigh, oddHigh) \
	VSQDMULH_H8(slopeNumber, 14, 16)        \
	VSQDMULH_H8(slopeNumber, 15, 17)        \
	VADD   unit.H8, V14.H8, V14.H8          \
	VADD   unit.H8, V15.H8, V15.H8          \
	VADD   V14.H8, V16.H8, V16.H8           \
	VADD   V15.H8, V17.H8, V17.H8           \
	INTERLEAVE(H8, V16, evenHigh, V18, V19) \
	INTERLEAVE(H8, V17, oddHigh, V20, V21)  \
	VST1.P [V18.S4, V19.S4, V20.S4, V21.S4], LINE(R0)

#define SPLAT_H8(value, v) \
	MOVD $(value), R8 \
	VDUP R8, v.H8

// func weighSteps(out *steps, bytes *[size][size]uint8, m *metric)
TEXT ·weighSteps(SB), NOSPLIT, $0-24
	MOVD  out+0(FP), R0
	MOVD  bytes+8(FP), R1
	MOVD  m+16(FP), R2
	ADD   $metric_noDiagonal, R2, R3
	VLD2  (R3), [V25.H8, V26.H8]
	FMOVQ metric_straightSlope(R2), F27
	FMOVQ metric_diagonalSlope(R2), F28
	SPLAT_H8(1<<15, V29)
	VSUB  V29.H8, V27.H8, V27.H8
	VSUB  V29.H8, V28.H8, V28.H8
	SPLAT_H8(const_straightUnit, V29)
	SPLAT_H8(const_diagonalUnit, V30)
	SPLAT_H8(252*64, V31)
	WIDEN
	MOVD  $const_last, R3

line:
	// The far line becomes the near one.
	VMOV V5.B16, V0.B16
	VMOV V6.B16, V1.B16
	VMOV V7.B16, V2.B16
	VMOV V8.B16, V3.B16
	VMOV V9.B16, V4.B16
	WIDEN

	// The high halves of the straight steps go in V10 and V11, those of the diagonals in V12 and V13.
	VORR  V3.B16, V8.B16, V10.B16
	VORR  V4.B16, V9.B16, V11.B16
	VUSHR $1, V10.H8, V10.H8
	VUSHR $1, V11.H8, V11.H8
	VEXT  $2, V10.B16, V10.B16, V22.B16
	VORR  V25.B16, V11.B16, V12.B16
	VORR  V26.B16, V11.B16, V13.B16
	VORR  V10.B16, V12.B16, V12.B16
	VORR  V22.B16, V13.B16, V13.B16

	VADD V0.H8, V5.H8, V14.H8
	VADD V1.H8, V6.H8, V15.H8
	STORE_STEPS(27, V29, V10, V11) // straight
	VADD V0.H8, V6.H8, V14.H8
	VADD V1.H8, V7.H8, V15.H8
	STORE_STEPS(28, V30, V12, V13) // rising
	VADD V1.H8, V5.H8, V14.H8
	VADD V2.H8, V6.H8, V15.H8
	STORE_STEPS(28, V30, V12, V13) // falling
	SUBS $1, R3
	BNE  line
	RET

// OUTER_ROW stores a side, lowered at its ends by the left and right costs given.
#define OUTER_ROW(row, side, leftCost, rightCost) \
	MOVD  (side*8)(R1), R2                     \
	VLD1  (R2), [V8.S4, V9.S4, V10.S4, V11.S4] \
	VMOVI $255, V12.B16                        \
	VMOVI $255, V13.B16                        \
	VMOV  leftCost, V12.S[0]                   \
	VMOV  rightCost, V13.S[3]                  \
	VUMIN V12.S4, V8.S4, V8.S4                 \
	VUMIN V13.S4, V11.S4, V11.S4               \
	FSTPQ (F8, F9), (row*LINE)(R0)             \
	FSTPQ (F10, F11), (row*LINE+ODD)(R0)

// INNER_ROWS stores an odd row and the even one after it, unreached but for their ends.
#define INNER_ROWS(row, oddLeft, oddRight, evenLeft, evenRight) \
	VMOV  oddLeft, V16.S[0]              \
	VMOV  oddRight, V17.S[3]             \
	VMOV  evenLeft, V18.S[0]             \
	VMOV  evenRight, V19.S[3]            \
	FSTPQ (F16, F31), (row*LINE)(R0)     \
	FSTPQ (F31, F17), (row*LINE+ODD)(R0) \
	FSTPQ (F18, F31), ((row+1)*LINE)(R0) \
	FSTPQ (F31, F19), ((row+1)*LINE+ODD)(R0)

// func surround(rows *block, border *sides)
TEXT ·surround(SB), NOSPLIT, $0-16
	MOVD rows+0(FP), R0
	MOVD border+8(FP), R1
	MOVD (const_left*8)(R1), R2
	MOVD (const_right*8)(R1), R3
	VLD1 (R2), [V0.S4, V1.S4, V2.S4, V3.S4]
	VLD1 (R3), [V4.S4, V5.S4, V6.S4, V7.S4]
	OUTER_ROW(0, const_bottom, V0.S[0], V4.S[0])
	OUTER_ROW(15, const_top, V3.S[3], V7.S[3])
	MOVD $const_unreached, R8
	VDUP R8, V31.S4
	VMOV V31.B16, V16.B16
	VMOV V31.B16, V17.B16
	VMOV V31.B16, V18.B16
	VMOV V31.B16, V19.B16
	EACH(VUMIN, S4, V31, V31, V31, V31, V0, V1, V2, V3, V0, V1, V2, V3)
	EACH(VUMIN, S4, V31, V31, V31, V31, V4, V5, V6, V7, V4, V5, V6, V7)
	INNER_ROWS(1, V2.S[0], V6.S[0], V0.S[1], V4.S[1])
	INNER_ROWS(3, V2.S[1], V6.S[1], V0.S[2], V4.S[2])
	INNER_ROWS(5, V2.S[2], V6.S[2], V0.S[3], V4.S[3])
	INNER_ROWS(7, V2.S[3], V6.S[3], V1.S[0], V5.S[0])
	INNER_ROWS(9, V3.S[0], V7.S[0], V1.S[1], V5.S[1])
	INNER_ROWS(11, V3.S[1], V7.S[1], V1.S[2], V5.S[2])
	INNER_ROWS(13, V3.S[2], V7.S[2], V1.S[3], V5.S[3])
	RET

#define STRAIGHT [V8.S4, V9.S4, V10.S4, V11.S4]
#define FORWARD [V12.S4, V13.S4, V14.S4, V15.S4]
#define BACKWARD [V16.S4, V17.S4, V18.S4, V19.S4]

// RELAX lowers the line at row from the one held in e0, e1, o0 and o1, by the steps loaded, and
// holds it there in turn. Each line is four instructions deep from the last. V28 to V31 gather the changes.
#define RELAX(row, advance, e0, e1, o0, o1) \
	VLD1   (row), [V20.S4, V21.S4, V22.S4, V23.S4]                              \
	VEXT   $4, e1.B16, e0.B16, V26.B16                                          \
	VEXT   $4, e0.B16, e1.B16, V27.B16                                          \
	EACH(VADD, S4, o0, o1, e0, e1, V14, V15, V12, V13, V14, V15, V12, V13)      \
	EACH(VADD, S4, e0, e1, o0, o1, V8, V9, V10, V11, V8, V9, V10, V11)          \
	EACH(VADD, S4, o0, o1, V26, V27, V16, V17, V18, V19, V16, V17, V18, V19)    \
	VEXT   $12, V14.B16, V15.B16, V24.B16                                       \
	VEXT   $12, V15.B16, V14.B16, V25.B16                                       \
	EACH(VUMIN, S4, V20, V21, V22, V23, V8, V9, V10, V11, V8, V9, V10, V11)     \
	EACH(VUMIN, S4, V24, V25, V12, V13, V16, V17, V18, V19, V16, V17, V18, V19) \
	EACH(VUMIN, S4, V8, V9, V10, V11, V16, V17, V18, V19, e0, e1, o0, o1)       \
	EACH(VEOR, B16, e0, e1, o0, o1, V20, V21, V22, V23, V20, V21, V22, V23)     \
	VST1.P [e0.S4, e1.S4, o0.S4, o1.S4], advance                                \
	EACH(VORR, B16, V20, V21, V22, V23, V28, V29, V30, V31, V28, V29, V30, V31)

// func sweep(costs *block, up, down *steps) (changed bool)
// R0 and R1 follow the front that goes up, R2 and R3 the one that goes down.
TEXT ·sweep(SB), NOSPLIT, $0-25
	MOVD   costs+0(FP), R0
	MOVD   up+8(FP), R1
	ADD    $(const_last*LINE), R0, R2
	MOVD   down+16(FP), R3
	ADD    $((const_last-1)*STEPS), R3
	MOVD   $-LINE, R4
	MOVD   $(-STEPS-2*LINE), R5
	MOVD   $const_last, R6
	VLD1.P LINE(R0), [V0.S4, V1.S4, V2.S4, V3.S4]
	VLD1.P (R2)(R4), [V4.S4, V5.S4, V6.S4, V7.S4]
	VMOVI  $0, V28.B16
	VMOVI  $0, V29.B16
	VMOVI  $0, V30.B16
	VMOVI  $0, V31.B16

bothWays:
	VLD1.P LINE(R1), STRAIGHT
	VLD1.P LINE(R1), FORWARD
	VLD1.P LINE(R1), BACKWARD
	RELAX(R0, LINE(R0), V0, V1, V2, V3)
	VLD1.P LINE(R3), STRAIGHT
	VLD1.P LINE(R3), BACKWARD
	VLD1.P (R3)(R5), FORWARD
	RELAX(R2, (R2)(R4), V4, V5, V6, V7)
	SUBS   $1, R6
	BNE    bothWays

	FOLD(VORR, B16, V28, V29, V30, V31)
	HALVES(ORR, V28)
	CMP  $0, R8
	CSET NE, R8
	MOVB R8, changed+24(FP)
	RET

// TURN transposes four vectors in place.
#define TURN(a, b, c, d) \
	INTERLEAVE(S4, a, c, V16, V17) \
	INTERLEAVE(S4, b, d, V18, V19) \
	INTERLEAVE(S4, V16, V18, a, b) \
	INTERLEAVE(S4, V17, V19, c, d)

// EIGHT_COLUMNS turns one half of every other line into one half of every other line.
#define EIGHT_COLUMNS(from, to) \
	FLDPQ (from)(R1), (F0, F8)          \
	FLDPQ (from+2*LINE)(R1), (F1, F9)   \
	FLDPQ (from+4*LINE)(R1), (F2, F10)  \
	FLDPQ (from+6*LINE)(R1), (F3, F11)  \
	FLDPQ (from+8*LINE)(R1), (F4, F12)  \
	FLDPQ (from+10*LINE)(R1), (F5, F13) \
	FLDPQ (from+12*LINE)(R1), (F6, F14) \
	FLDPQ (from+14*LINE)(R1), (F7, F15) \
	TURN(V0, V1, V2, V3)                \
	TURN(V4, V5, V6, V7)                \
	TURN(V8, V9, V10, V11)              \
	TURN(V12, V13, V14, V15)            \
	FSTPQ (F0, F4), (to)(R0)            \
	FSTPQ (F1, F5), (to+2*LINE)(R0)     \
	FSTPQ (F2, F6), (to+4*LINE)(R0)     \
	FSTPQ (F3, F7), (to+6*LINE)(R0)     \
	FSTPQ (F8, F12), (to+8*LINE)(R0)    \
	FSTPQ (F9, F13), (to+10*LINE)(R0)   \
	FSTPQ (F10, F14), (to+12*LINE)(R0)  \
	FSTPQ (F11, F15), (to+14*LINE)(R0)

#define QUARTER(rowParity, columnParity) \
	EIGHT_COLUMNS(rowParity*LINE+columnParity*ODD, columnParity*LINE+rowParity*ODD)

// func transpose(to, from *block)
TEXT ·transpose(SB), NOSPLIT, $0-16
	MOVD to+0(FP), R0
	MOVD from+8(FP), R1
	QUARTER(0, 0)
	QUARTER(1, 0)
	QUARTER(0, 1)
	QUARTER(1, 1)
	RET

// EACH_ENCODED applies an encoded instruction to one vector and the four from n, into the four from d.
#define EACH_ENCODED(op, m, n, d) \
	op(m, n, d)     \
	op(m, n+1, d+1) \
	op(m, n+2, d+2) \
	op(m, n+3, d+3)

// func merge(stored, solved *line, e *estimate, along, across int, marks []line) (key uint32)
TEXT ·merge(SB), NOSPLIT, $0-68
	MOVD stored+0(FP), R0
	MOVD solved+8(FP), R1
	VLD1 (R0), [V4.S4, V5.S4, V6.S4, V7.S4]
	VLD1 (R1), [V0.S4, V1.S4, V2.S4, V3.S4]
	EACH(VUMIN, S4, V4, V5, V6, V7, V0, V1, V2, V3, V0, V1, V2, V3)
	EACH(VCMEQ, S4, V0, V1, V2, V3, V4, V5, V6, V7, V4, V5, V6, V7) // all ones, which is noKey, where nothing fell
	VAND V4.B16, V5.B16, V8.B16
	VAND V6.B16, V7.B16, V9.B16
	VAND V8.B16, V9.B16, V8.B16
	HALVES(AND, V8)
	CMN  $1, R8
	BNE  fell
	MOVW R8, key+64(FP)
	RET

fell:
	VST1  [V0.S4, V1.S4, V2.S4, V3.S4], (R0)
	MOVD  e+16(FP), R2
	MOVD  along+24(FP), R3
	MOVD  across+32(FP), R4
	MOVWU estimate_perLong(R2), R5
	MOVWU estimate_perShort(R2), R6
	MOVD  $laneCells<>(SB), R7
	VLD1  (R7), [V8.S4, V9.S4, V10.S4, V11.S4]
	VDUP  R3, V24.S4
	VDUP  R4, V25.S4
	VDUP  R5, V26.S4
	VDUP  R6, V27.S4

	// The bounds go in V12 to V15.
	EACH(VADD, S4, V24, V24, V24, V24, V8, V9, V10, V11, V8, V9, V10, V11)
	VABS_S4(25, 25)
	VABS_S4(8, 8)
	VABS_S4(9, 9)
	VABS_S4(10, 10)
	VABS_S4(11, 11)
	EACH(VUMAX, S4, V25, V25, V25, V25, V8, V9, V10, V11, V12, V13, V14, V15)
	EACH(VUMIN, S4, V25, V25, V25, V25, V8, V9, V10, V11, V8, V9, V10, V11)
	EACH_ENCODED(VMUL_S4, 26, 12, 12)
	EACH_ENCODED(VMLA_S4, 27, 8, 12)
	MOVWU estimate_landmarks(R2), R3
	CBZ   R3, least
	MOVD  marks_base+40(FP), R1
	ADD   $estimate_offsets, R2, R4
	ADD   $estimate_atTarget, R2, R5
	ADD   $estimate_ceilings, R2, R7
	ADD   $estimate_floors, R2, R8

landmark:
	MOVWU.P 4(R4), R6
	ADD     R6<<6, R1, R6
	VLD1R.P 4(R5), [V24.S4]
	VLD1    (R6), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD1R.P 4(R7), [V25.S4]
	EACH(VUMIN, S4, V25, V25, V25, V25, V16, V17, V18, V19, V16, V17, V18, V19)
	VLD1R.P 4(R8), [V25.S4]
	EACH(VUMAX, S4, V25, V25, V25, V25, V16, V17, V18, V19, V16, V17, V18, V19)
	EACH_ENCODED(VUABD_S4, 24, 16, 16)
	EACH(VUMAX, S4, V16, V17, V18, V19, V12, V13, V14, V15, V12, V13, V14, V15)
	SUBS    $1, R3
	BNE     landmark

least:
	EACH(VADD, S4, V12, V13, V14, V15, V0, V1, V2, V3, V0, V1, V2, V3)
	EACH(VORR, B16, V4, V5, V6, V7, V0, V1, V2, V3, V0, V1, V2, V3)
	FOLD(VUMIN, S4, V0, V1, V2, V3)
	VUMINV_S4(0, 0)
	FMOVS F0, key+64(FP)
	RET

// func crossFrom(from, opposite, atFirst, atFinal *line, m *metric, reversed bool)
TEXT ·crossFrom(SB), NOSPLIT, $0-41
	JMP ·crossFromPlain(SB)
