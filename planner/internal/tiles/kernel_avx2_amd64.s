//go:build !purego

// The AVX2 kernels. kernel.go says what each does. A line is two vectors: its even and its odd cells.

#include "go_asm.h"
#include "textflag.h"
#include "kernel_amd64.h"

// Lane numbers. Read from offset 0 they rotate a vector up by a lane, from offset 8 down.
DATA rotation<>+0(SB)/8, $0x0000000000000007
DATA rotation<>+8(SB)/8, $0x0000000200000001
DATA rotation<>+16(SB)/8, $0x0000000400000003
DATA rotation<>+24(SB)/8, $0x0000000600000005
DATA rotation<>+32(SB)/8, $0x0000000000000007
GLOBL rotation<>(SB), RODATA|NOPTR, $40

#define WITHOUT_AVX2(sse, plain) \
	CMPB ·hasAVX2(SB), $0  \
	JNE  5(PC)             \
	CMPB ·hasSSE41(SB), $0 \
	JEQ  2(PC)             \
	JMP  sse(SB)           \
	JMP  plain(SB)

#define SPLAT(value, x, y) \
	MOVL         value, AX \
	VMOVD        AX, x     \
	VPBROADCASTD x, y

// ROWS loads rows n and n+8 into one vector, with unknown cells at their effective cost.
#define ROWS(x, y) \
	VMOVDQU     (SI), x              \
	VINSERTI128 $1, (SI)(DX*8), y, y \
	VPCMPEQB    Y15, y, Y8           \
	VPAND       Y14, Y8, Y8          \
	VPSUBB      Y8, y, y             \
	VPOR        y, Y13, Y13          \
	ADDQ        DX, SI

#define STORE_ROWS(n, x, y) \
	VMOVDQU      x, (n*16)(DI) \
	VEXTRACTI128 $1, y, (n*16+128)(DI)

#define INTERLEAVE(low, high, a, b, first, second) \
	low  b, a, first \
	high b, a, second

#define STORE_COLUMNS(n, y) \
	VPERMQ  $0xd8, y, y \
	VMOVDQU y, (256+n*16)(DI)

// func gather(bytes *[2][size][size]uint8, cells []uint8, stride int, m *metric) (free bool)
TEXT ·gather(SB), NOSPLIT, $0-49
	WITHOUT_AVX2(·gatherSSE, ·gatherPlain)
	MOVQ     bytes+0(FP), DI
	MOVQ     cells_base+8(FP), SI
	MOVQ     stride+32(FP), DX
	MOVQ     m+40(FP), BX
	VPCMPEQB Y15, Y15, Y15
	VMOVDQU  metric_unknownDiscount(BX), Y14
	VPXOR    Y13, Y13, Y13
	ROWS(X0, Y0)
	ROWS(X1, Y1)
	ROWS(X2, Y2)
	ROWS(X3, Y3)
	ROWS(X4, Y4)
	ROWS(X5, Y5)
	ROWS(X6, Y6)
	ROWS(X7, Y7)
	VPTEST   Y13, Y13
	SETEQ    free+48(FP)
	JEQ      done
	STORE_ROWS(0, X0, Y0)
	STORE_ROWS(1, X1, Y1)
	STORE_ROWS(2, X2, Y2)
	STORE_ROWS(3, X3, Y3)
	STORE_ROWS(4, X4, Y4)
	STORE_ROWS(5, X5, Y5)
	STORE_ROWS(6, X6, Y6)
	STORE_ROWS(7, X7, Y7)
	INTERLEAVE(VPUNPCKLBW, VPUNPCKHBW, Y0, Y1, Y8, Y9)
	INTERLEAVE(VPUNPCKLBW, VPUNPCKHBW, Y2, Y3, Y10, Y11)
	INTERLEAVE(VPUNPCKLBW, VPUNPCKHBW, Y4, Y5, Y12, Y13)
	INTERLEAVE(VPUNPCKLBW, VPUNPCKHBW, Y6, Y7, Y14, Y15)
	INTERLEAVE(VPUNPCKLWD, VPUNPCKHWD, Y8, Y10, Y0, Y1)
	INTERLEAVE(VPUNPCKLWD, VPUNPCKHWD, Y9, Y11, Y2, Y3)
	INTERLEAVE(VPUNPCKLWD, VPUNPCKHWD, Y12, Y14, Y4, Y5)
	INTERLEAVE(VPUNPCKLWD, VPUNPCKHWD, Y13, Y15, Y6, Y7)
	INTERLEAVE(VPUNPCKLDQ, VPUNPCKHDQ, Y0, Y4, Y8, Y9)
	INTERLEAVE(VPUNPCKLDQ, VPUNPCKHDQ, Y1, Y5, Y10, Y11)
	INTERLEAVE(VPUNPCKLDQ, VPUNPCKHDQ, Y2, Y6, Y12, Y13)
	INTERLEAVE(VPUNPCKLDQ, VPUNPCKHDQ, Y3, Y7, Y14, Y15)
	STORE_COLUMNS(0, Y8)
	STORE_COLUMNS(2, Y9)
	STORE_COLUMNS(4, Y10)
	STORE_COLUMNS(6, Y11)
	STORE_COLUMNS(8, Y12)
	STORE_COLUMNS(10, Y13)
	STORE_COLUMNS(12, Y14)
	STORE_COLUMNS(14, Y15)

done:
	VZEROUPPER
	RET

// WIDEN loads line n as 16-bit costs times 128, and the same from one cell along.
#define WIDEN(n, here, next) \
	VPMOVZXBW (n*16)(SI), here   \
	VPMOVZXBW (n*16+1)(SI), next \
	VPSLLW    $7, here, here     \
	VPSLLW    $7, next, next

// STORE_STEP weighs the steps between the cells a and b. Y6 and Y7 hold the high halves of the even and the odd ones.
#define STORE_STEP(a, b, slope, unit, offset) \
	VPADDW   a, b, Y8          \
	VPMULHUW slope, Y8, Y8     \
	VPADDW   unit, Y8, Y8      \
	VPBLENDW $0xaa, Y6, Y8, Y9 \
	VPSRLD   $16, Y8, Y8       \
	VPBLENDW $0xaa, Y7, Y8, Y8 \
	VMOVDQU  Y9, (offset)(DI)  \
	VMOVDQU  Y8, (offset+ODD)(DI)

// BLOCKED sets Y6 and Y7 from the highest cost, in Y4, of the cells that each step needs.
#define BLOCKED \
	VPCMPGTW Y15, Y4, Y7 \
	VPSRLW   $1, Y7, Y7  \
	VPSLLD   $16, Y7, Y6

#define WEIGH(n, near, nearNext, far, farNext) \
	WIDEN((n+1), far, farNext)                          \
	VPMAXSW near, far, Y4                               \
	BLOCKED                                             \
	STORE_STEP(near, far, Y11, Y13, n*STEPS)            \
	VPMAXSW nearNext, farNext, Y5                       \
	VPOR    Y10, Y5, Y5                                 \
	VPMAXSW Y5, Y4, Y4                                  \
	BLOCKED                                             \
	STORE_STEP(near, farNext, Y12, Y14, n*STEPS+RISING) \
	STORE_STEP(nearNext, far, Y12, Y14, n*STEPS+FALLING)

#define WEIGH_TWO(n) \
	WEIGH(n, Y0, Y1, Y2, Y3) \
	WEIGH((n+1), Y2, Y3, Y0, Y1)

// func weighSteps(out *steps, bytes *[size][size]uint8, m *metric)
// It reads, and ignores, one byte past the end of bytes.
TEXT ·weighSteps(SB), NOSPLIT, $0-24
	WITHOUT_AVX2(·weighStepsSSE, ·weighStepsPlain)
	MOVQ    out+0(FP), DI
	MOVQ    bytes+8(FP), SI
	MOVQ    m+16(FP), BX
	VMOVDQU metric_noDiagonal(BX), Y10
	VMOVDQU metric_straightSlope(BX), Y11
	VMOVDQU metric_diagonalSlope(BX), Y12
	SPLAT($(const_straightUnit*0x10001), X13, Y13)
	SPLAT($(const_diagonalUnit*0x10001), X14, Y14)
	SPLAT($(252*128*0x10001), X15, Y15)
	WIDEN(0, Y0, Y1)
	WEIGH_TWO(0)
	WEIGH_TWO(2)
	WEIGH_TWO(4)
	WEIGH_TWO(6)
	WEIGH_TWO(8)
	WEIGH_TWO(10)
	WEIGH_TWO(12)
	WEIGH(14, Y0, Y1, Y2, Y3)
	VZEROUPPER
	RET

// ENDS makes a row that is unreached but for its two ends.
#define ENDS(row) \
	VPBROADCASTD ((row&1)*ODD+(row>>1)*4)(R8), Y0 \
	VPBROADCASTD ((row&1)*ODD+(row>>1)*4)(R9), Y1 \
	VPBLENDD     $0x01, Y0, Y15, Y0               \
	VPBLENDD     $0x80, Y1, Y15, Y1

#define STORE_LINE(row, even, odd) \
	VMOVDQU even, (row*LINE)(DI) \
	VMOVDQU odd, (row*LINE+ODD)(DI)

#define OUTER_ROW(row, side) \
	ENDS(row)                        \
	MOVQ    (side*8)(SI), AX         \
	VPMINUD (AX), Y0, Y0             \
	VPMINUD ODD(AX), Y1, Y1          \
	STORE_LINE(row, Y0, Y1)

#define INNER_ROWS(row) \
	ENDS(row)               \
	STORE_LINE(row, Y0, Y1) \
	ENDS((row+1))           \
	STORE_LINE((row+1), Y0, Y1)

// func surround(rows *block, border *sides)
TEXT ·surround(SB), NOSPLIT, $0-16
	WITHOUT_AVX2(·surroundPlain, ·surroundPlain)
	MOVQ rows+0(FP), DI
	MOVQ border+8(FP), SI
	MOVQ (const_left*8)(SI), R8
	MOVQ (const_right*8)(SI), R9
	SPLAT($const_unreached, X15, Y15)
	OUTER_ROW(0, const_bottom)
	OUTER_ROW(15, const_top)
	INNER_ROWS(1)
	INNER_ROWS(3)
	INNER_ROWS(5)
	INNER_ROWS(7)
	INNER_ROWS(9)
	INNER_ROWS(11)
	INNER_ROWS(13)
	VZEROUPPER
	RET

// RELAX lowers a line from the one held in even and odd, and holds it there in turn.
// The rotations are slow, so their results join last.
#define RELAX(row, steps, step, forward, backward, even, odd) \
	VPADDD  (step*STEPS+forward+ODD)(steps), odd, Y4   \
	VPERMD  even, Y14, Y5                           \
	VPERMD  Y4, Y15, Y4                             \
	VPADDD  (step*STEPS+backward+ODD)(steps), Y5, Y5   \
	VPADDD  (step*STEPS+backward)(steps), odd, Y6      \
	VPADDD  (step*STEPS+forward)(steps), even, Y7      \
	VPADDD  (step*STEPS)(steps), even, even            \
	VPADDD  (step*STEPS+ODD)(steps), odd, odd          \
	VMOVDQU (row*LINE)(DI), Y8                      \
	VMOVDQU (row*LINE+ODD)(DI), Y9                  \
	VPMINUD Y8, Y6, Y6                              \
	VPMINUD Y9, Y7, Y7                              \
	VPMINUD Y6, even, even                          \
	VPMINUD Y7, odd, odd                            \
	VPMINUD Y4, even, even                          \
	VPMINUD Y5, odd, odd                            \
	STORE_LINE(row, even, odd)                      \
	VPXOR   even, Y8, Y8                            \
	VPXOR   odd, Y9, Y9                             \
	VPOR    Y8, Y12, Y12                            \
	VPOR    Y9, Y13, Y13

#define BOTH_WAYS(i) \
	RELAX((i+1), SI, i, RISING, FALLING, Y0, Y1) \
	RELAX((14-i), DX, (14-i), FALLING, RISING, Y2, Y3)

#define THREE_LINES(i) \
	BOTH_WAYS(i)     \
	BOTH_WAYS((i+1)) \
	BOTH_WAYS((i+2))

// func sweep(costs *block, up, down *steps) (changed bool)
TEXT ·sweep(SB), NOSPLIT, $0-25
	WITHOUT_AVX2(·sweepSSE, ·sweepPlain)
	MOVQ    costs+0(FP), DI
	MOVQ    up+8(FP), SI
	MOVQ    down+16(FP), DX
	VMOVDQU rotation<>+0(SB), Y15
	VMOVDQU rotation<>+8(SB), Y14
	VPXOR   Y12, Y12, Y12
	VPXOR   Y13, Y13, Y13
	VMOVDQU (DI), Y0
	VMOVDQU ODD(DI), Y1
	VMOVDQU (15*LINE)(DI), Y2
	VMOVDQU (15*LINE+ODD)(DI), Y3
	THREE_LINES(0)
	THREE_LINES(3)
	THREE_LINES(6)
	THREE_LINES(9)
	THREE_LINES(12)
	VPOR    Y12, Y13, Y13
	VPTEST  Y13, Y13
	SETNE   changed+24(FP)
	VZEROUPPER
	RET

// FOUR_LANES loads four lanes of a line, and the same of the line eight further on.
#define FOUR_LANES(offset, x, y) \
	VMOVDQU     (offset)(SI), x \
	VINSERTI128 $1, (offset+8*LINE)(SI), y, y

// FOUR_COLUMNS turns four lanes of every other line into one half of every other line.
#define FOUR_COLUMNS(from, to) \
	FOUR_LANES(from, X0, Y0)                             \
	FOUR_LANES(from+2*LINE, X1, Y1)                      \
	FOUR_LANES(from+4*LINE, X2, Y2)                      \
	FOUR_LANES(from+6*LINE, X3, Y3)                      \
	INTERLEAVE(VPUNPCKLDQ, VPUNPCKHDQ, Y0, Y1, Y4, Y5)   \
	INTERLEAVE(VPUNPCKLDQ, VPUNPCKHDQ, Y2, Y3, Y6, Y7)   \
	INTERLEAVE(VPUNPCKLQDQ, VPUNPCKHQDQ, Y4, Y6, Y0, Y1) \
	INTERLEAVE(VPUNPCKLQDQ, VPUNPCKHQDQ, Y5, Y7, Y2, Y3) \
	VMOVDQU Y0, (to)(DI)                                 \
	VMOVDQU Y1, (to+2*LINE)(DI)                          \
	VMOVDQU Y2, (to+4*LINE)(DI)                          \
	VMOVDQU Y3, (to+6*LINE)(DI)

#define QUARTER(rowParity, columnParity) \
	FOUR_COLUMNS(rowParity*LINE+columnParity*ODD, columnParity*LINE+rowParity*ODD) \
	FOUR_COLUMNS(rowParity*LINE+columnParity*ODD+16, (columnParity+8)*LINE+rowParity*ODD)

// func transpose(to, from *block)
TEXT ·transpose(SB), NOSPLIT, $0-16
	WITHOUT_AVX2(·transposeSSE, ·transposePlain)
	MOVQ to+0(FP), DI
	MOVQ from+8(FP), SI
	QUARTER(0, 0)
	QUARTER(1, 0)
	QUARTER(0, 1)
	QUARTER(1, 1)
	VZEROUPPER
	RET

// Lane numbers, a byte each: backward, and those that carry the first half's last lane into the second.
DATA orders<>+0(SB)/8, $0x0001020304050607
DATA orders<>+8(SB)/8, $0x0303030303020100
GLOBL orders<>(SB), RODATA|NOPTR, $16

// MIRROR turns a line end for end. Its halves change registers.
#define MIRROR(even, odd) \
	VPERMD even, Y13, even \
	VPERMD odd, Y13, odd

// LEAST_SO_FAR lowers each cell of a line to the least of those before it.
#define LEAST_SO_FAR(even, odd) \
	VPMINUD  even, odd, odd    \
	VPSHUFD  $0x90, odd, Y6    \
	VPMINUD  Y6, odd, odd      \
	VPSHUFD  $0x44, odd, Y6    \
	VPMINUD  Y6, odd, odd      \
	VPERMD   odd, Y14, Y6      \
	VPMINUD  Y6, odd, odd      \
	VPERMD   odd, Y15, Y6      \
	VPBLENDD $1, even, Y6, Y6  \
	VPMINUD  Y6, even, even

#define LOWER(even, odd, line) \
	VPMINUD (line), even, even  \
	VPMINUD ODD(line), odd, odd \
	VMOVDQU even, (line)        \
	VMOVDQU odd, ODD(line)

// FROM_END lowers the side at the first cell of a line, and leaves the costs of the opposite side in Y4 and Y5.
#define FROM_END(even, odd, beside) \
	VPADDD  metric_short(BX), even, Y2     \
	VPADDD  (metric_short+ODD)(BX), odd, Y3 \
	LEAST_SO_FAR(Y2, Y3)                   \
	VPADDD  metric_long(BX), Y2, Y2        \
	VPADDD  (metric_long+ODD)(BX), Y3, Y3  \
	TESTB   CX, CX                         \
	JEQ     4(PC)                          \
	VPERMD  Y2, Y13, Y6                    \
	VPERMD  Y3, Y13, Y2                    \
	VMOVDQA Y6, Y3                         \
	LOWER(Y2, Y3, beside)                  \
	VPADDD  Y10, even, Y4                  \
	VPADDD  Y11, odd, Y5                   \
	LEAST_SO_FAR(Y4, Y5)                   \
	VPADDD  metric_short(BX), Y4, Y4       \
	VPADDD  (metric_short+ODD)(BX), Y5, Y5

// func crossFrom(from, opposite, atFirst, atFinal *line, m *metric, reversed bool)
TEXT ·crossFrom(SB), NOSPLIT, $0-41
	WITHOUT_AVX2(·crossFromPlain, ·crossFromPlain)
	MOVQ      from+0(FP), SI
	MOVQ      opposite+8(FP), DI
	MOVQ      atFirst+16(FP), R8
	MOVQ      atFinal+24(FP), R9
	MOVQ      m+32(FP), BX
	MOVBLZX   reversed+40(FP), CX
	VPMOVZXBD orders<>+0(SB), Y13
	VPMOVZXBD orders<>+8(SB), Y14
	VMOVDQU   rotation<>+0(SB), Y15
	SPLAT($(const_last*const_straightUnit), X9, Y9)
	VPSUBD    metric_short(BX), Y9, Y10
	VPSUBD    (metric_short+ODD)(BX), Y9, Y11
	VMOVDQU   (SI), Y0
	VMOVDQU   ODD(SI), Y1
	FROM_END(Y0, Y1, R8)
	LOWER(Y4, Y5, DI)
	MIRROR(Y0, Y1)
	FROM_END(Y1, Y0, R9)
	MIRROR(Y4, Y5)
	LOWER(Y5, Y4, DI)
	VZEROUPPER
	RET

// BOUND estimates half a side from its offsets along, in Y8, and across, in Y9.
#define BOUND(half, out) \
	VPMOVZXBD laneCells<>+half(SB), Y6 \
	VPADDD    Y8, Y6, Y6               \
	VPABSD    Y6, Y6                   \
	VPMAXSD   Y9, Y6, out              \
	VPMINSD   Y9, Y6, Y6               \
	VPMULLD   Y10, out, out            \
	VPMULLD   Y11, Y6, Y6              \
	VPADDD    Y6, out, out

// func merge(stored, solved *line, e *estimate, along, across int, marks []line) (key uint32)
TEXT ·merge(SB), NOSPLIT, $0-68
	WITHOUT_AVX2(·mergeSSE, ·mergePlain)
	MOVQ     stored+0(FP), DI
	MOVQ     solved+8(FP), SI
	VMOVDQU  (DI), Y2
	VMOVDQU  ODD(DI), Y3
	VPMINUD  (SI), Y2, Y0
	VPMINUD  ODD(SI), Y3, Y1
	VPCMPEQD Y0, Y2, Y2 // all ones, which is noKey, where nothing fell
	VPCMPEQD Y1, Y3, Y3
	VPAND    Y2, Y3, Y4
	VMOVMSKPS Y4, AX
	CMPL     AX, $0xff
	JNE      fell
	MOVL     $-1, key+64(FP)
	VZEROUPPER
	RET

fell:
	STORE_LINE(0, Y0, Y1)
	MOVQ         e+16(FP), BX
	SPLAT(along+24(FP), X8, Y8)
	SPLAT(across+32(FP), X9, Y9)
	VPABSD       Y9, Y9
	VPBROADCASTD estimate_perLong(BX), Y10
	VPBROADCASTD estimate_perShort(BX), Y11
	BOUND(0, Y4)
	BOUND(8, Y5)
	MOVQ         marks_base+40(FP), SI
	MOVL         estimate_landmarks(BX), CX

landmark:
	DECQ         CX
	JS           least
	MOVL         estimate_offsets(BX)(CX*4), AX
	SHLQ         $6, AX
	VPBROADCASTD estimate_atTarget(BX)(CX*4), Y8
	VPBROADCASTD estimate_ceilings(BX)(CX*4), Y9
	VPMINUD      (SI)(AX*1), Y9, Y6
	VPMINUD      ODD(SI)(AX*1), Y9, Y7
	VPBROADCASTD estimate_floors(BX)(CX*4), Y9
	VPMAXUD      Y9, Y6, Y6
	VPMAXUD      Y9, Y7, Y7
	VPSUBD       Y6, Y8, Y6
	VPSUBD       Y7, Y8, Y7
	VPABSD       Y6, Y6
	VPABSD       Y7, Y7
	VPMAXUD      Y6, Y4, Y4
	VPMAXUD      Y7, Y5, Y5
	JMP          landmark

least:
	VPADDD       Y4, Y0, Y0
	VPADDD       Y5, Y1, Y1
	VPOR         Y2, Y0, Y0
	VPOR         Y3, Y1, Y1
	VPMINUD      Y1, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPMINUD      X1, X0, X0
	VPSHUFD      $0x4e, X0, X1
	VPMINUD      X1, X0, X0
	VPSHUFD      $0xb1, X0, X1
	VPMINUD      X1, X0, X0
	VMOVD        X0, AX
	MOVL         AX, key+64(FP)
	VZEROUPPER
	RET

// func prefetch(marks []line, e *estimate)
TEXT ·prefetch(SB), NOSPLIT, $0-32
	MOVQ marks_base+0(FP), SI
	MOVQ e+24(FP), BX
	MOVL estimate_landmarks(BX), CX

landmark:
	DECQ       CX
	JS         done
	MOVL       estimate_offsets(BX)(CX*4), AX
	SHLQ       $6, AX
	PREFETCHT0 (SI)(AX*1)
	JMP        landmark

done:
	RET
