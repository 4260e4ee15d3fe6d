//go:build !purego

// The SSE4.1 kernels, for processors without AVX2. kernel.go says what each does.
// A line is four vectors: two of even cells, then two of odd ones.

#include "go_asm.h"
#include "textflag.h"
#include "kernel_amd64.h"

#define SPLAT(value, x) \
	MOVL   value, AX \
	MOVQ   AX, x     \
	PSHUFD $0, x, x

// SHUFFLE interleaves the bytes of each of eight rows with those of the row eight further on. Four in turn transpose sixteen rows.
#define SHUFFLE_ROW(n, from, to) \
	MOVOU     (n*16)(from), X0     \
	MOVOU     (n*16+128)(from), X1 \
	MOVO      X0, X2               \
	PUNPCKLBW X1, X0               \
	PUNPCKHBW X1, X2               \
	MOVOU     X0, (n*32)(to)       \
	MOVOU     X2, (n*32+16)(to)

#define SHUFFLE(from, to) \
	SHUFFLE_ROW(0, from, to) \
	SHUFFLE_ROW(1, from, to) \
	SHUFFLE_ROW(2, from, to) \
	SHUFFLE_ROW(3, from, to) \
	SHUFFLE_ROW(4, from, to) \
	SHUFFLE_ROW(5, from, to) \
	SHUFFLE_ROW(6, from, to) \
	SHUFFLE_ROW(7, from, to)

// func gatherSSE(bytes *[2][size][size]uint8, cells []uint8, stride int, m *metric) (free bool)
TEXT ·gatherSSE(SB), NOSPLIT, $256-49
	MOVQ    bytes+0(FP), DI
	MOVQ    cells_base+8(FP), SI
	MOVQ    stride+32(FP), DX
	MOVQ    m+40(FP), BX
	MOVOU   metric_unknownDiscount(BX), X14
	PXOR    X13, X13
	XORL    CX, CX

row:
	MOVOU   (SI), X0
	PCMPEQB X1, X1
	PCMPEQB X0, X1
	PAND    X14, X1
	PSUBB   X1, X0
	POR     X0, X13
	MOVOU   X0, (DI)(CX*1)
	ADDQ    DX, SI
	ADDL    $16, CX
	CMPL    CX, $256
	JNE     row
	PTEST   X13, X13
	SETEQ   free+48(FP)
	JEQ     done
	LEAQ    256(DI), SI
	MOVQ    SP, BX
	SHUFFLE(DI, BX)
	SHUFFLE(BX, SI)
	SHUFFLE(SI, BX)
	SHUFFLE(BX, SI)

done:
	RET

// WIDEN loads half a line as 16-bit costs times 128, and the same from one cell along.
#define WIDEN(here, next) \
	PMOVZXBW (SI), here  \
	PMOVZXBW 1(SI), next \
	PSLLW    $7, here    \
	PSLLW    $7, next

// BLOCKED sets X6 and X7 to the high halves of the even and the odd steps, from the highest cost, in X4, of the cells that each needs.
#define BLOCKED \
	MOVO    X4, X7  \
	PCMPGTW X15, X7 \
	PSRLW   $1, X7  \
	MOVO    X7, X6  \
	PSLLL   $16, X6

// STORE_STEP weighs the steps between the cells a and b.
#define STORE_STEP(a, b, slope, unit, offset) \
	MOVO    a, X8            \
	PADDW   b, X8            \
	PMULHUW slope, X8        \
	PADDW   unit, X8         \
	MOVO    X8, X9           \
	PBLENDW $0xaa, X6, X9    \
	PSRLL   $16, X8          \
	PBLENDW $0xaa, X7, X8    \
	MOVOU   X9, (offset)(DI) \
	MOVOU   X8, (offset+ODD)(DI)

// func weighStepsSSE(out *steps, bytes *[size][size]uint8, m *metric)
// It reads, and ignores, one byte past the end of bytes.
TEXT ·weighStepsSSE(SB), NOSPLIT, $0-24
	MOVQ  m+16(FP), BX
	MOVOU metric_straightSlope(BX), X11
	MOVOU metric_diagonalSlope(BX), X12
	SPLAT($(const_straightUnit*0x10001), X13)
	SPLAT($(const_diagonalUnit*0x10001), X14)
	SPLAT($(252*128*0x10001), X15)
	XORL  DX, DX // the half's first cell

half:
	MOVQ  out+0(FP), DI
	MOVQ  bytes+8(FP), SI
	LEAQ  (DI)(DX*2), DI
	ADDQ  DX, SI
	MOVOU metric_noDiagonal(BX)(DX*2), X10
	WIDEN(X0, X1)
	MOVL  $const_last, CX

line:
	ADDQ   $const_size, SI
	WIDEN(X2, X3)
	MOVO   X0, X4
	PMAXSW X2, X4
	BLOCKED
	STORE_STEP(X0, X2, X11, X13, 0)
	MOVO   X1, X5
	PMAXSW X3, X5
	POR    X10, X5
	PMAXSW X5, X4
	BLOCKED
	STORE_STEP(X0, X3, X12, X14, RISING)
	STORE_STEP(X1, X2, X12, X14, FALLING)
	MOVO   X2, X0
	MOVO   X3, X1
	ADDQ   $STEPS, DI
	DECL   CX
	JNE    line
	XORL   $8, DX
	JNE    half
	RET

#define PLUS(from, offset, steps, sum) \
	MOVOU (offset)(steps), sum \
	PADDL from, sum

// VIA lowers best to a cost plus a step.
#define VIA(from, offset, steps, best) \
	PLUS(from, offset, steps, X12) \
	PMINUD X12, best

// LOWER lowers a quarter of a row to best, notes any change in X15, and holds the result.
#define LOWER(offset, row, best, held) \
	MOVOU  (offset)(row), held \
	PMINUD held, best          \
	PXOR   best, held          \
	POR    held, X15           \
	MOVO   best, held          \
	MOVOU  best, (offset)(row)

// RELAX lowers a row from the one that is held, and holds it in turn.
#define RELAX(row, steps, forward, backward, even0, even1, odd0, odd1) \
	PLUS(odd0, forward+ODD, steps, X8)     \
	PLUS(odd1, forward+ODD+16, steps, X9)  \
	MOVO    X9, X10                        \
	PALIGNR $12, X8, X9                    \
	PALIGNR $12, X10, X8                   \
	VIA(odd0, backward, steps, X8)         \
	VIA(odd1, backward+16, steps, X9)      \
	VIA(even0, 0, steps, X8)               \
	VIA(even1, 16, steps, X9)              \
	MOVO    even1, X13                     \
	MOVO    even0, X14                     \
	PALIGNR $4, even0, X13                 \
	PALIGNR $4, even1, X14                 \
	PLUS(X13, backward+ODD, steps, X10)    \
	PLUS(X14, backward+ODD+16, steps, X11) \
	VIA(even0, forward, steps, X10)        \
	VIA(even1, forward+16, steps, X11)     \
	VIA(odd0, ODD, steps, X10)             \
	VIA(odd1, ODD+16, steps, X11)          \
	LOWER(0, row, X8, even0)               \
	LOWER(16, row, X9, even1)              \
	LOWER(ODD, row, X10, odd0)             \
	LOWER(ODD+16, row, X11, odd1)

#define LOAD_LINE(row, a, b, c, d) \
	MOVOU (row), a   \
	MOVOU 16(row), b \
	MOVOU 32(row), c \
	MOVOU 48(row), d

// func sweepSSE(costs *block, up, down *steps) (changed bool)
TEXT ·sweepSSE(SB), NOSPLIT, $0-25
	MOVQ costs+0(FP), DI
	MOVQ up+8(FP), SI
	LEAQ (15*LINE)(DI), R8
	MOVQ down+16(FP), R9
	ADDQ $(14*STEPS), R9
	LOAD_LINE(DI, X0, X1, X2, X3)
	LOAD_LINE(R8, X4, X5, X6, X7)
	PXOR X15, X15
	MOVL $const_last, CX

line:
	ADDQ  $LINE, DI
	SUBQ  $LINE, R8
	RELAX(DI, SI, RISING, FALLING, X0, X1, X2, X3)
	RELAX(R8, R9, FALLING, RISING, X4, X5, X6, X7)
	ADDQ  $STEPS, SI
	SUBQ  $STEPS, R9
	DECL  CX
	JNE   line
	PTEST X15, X15
	SETNE changed+24(FP)
	RET

#define INTERLEAVE(low, high, a, b, second) \
	MOVO a, second \
	low  b, a      \
	high b, second

// FIRST is the offset of the first of the four lines whose cells make up one vector of a line.
#define FIRST(vector) (((vector&1)*8+(vector>>1))*LINE)

// FOUR_COLUMNS turns one vector of four lines into one vector of four others.
#define FOUR_COLUMNS(rows, columns) \
	MOVOU (FIRST(rows)+columns*16)(SI), X0           \
	MOVOU (FIRST(rows)+columns*16+2*LINE)(SI), X1    \
	MOVOU (FIRST(rows)+columns*16+4*LINE)(SI), X2    \
	MOVOU (FIRST(rows)+columns*16+6*LINE)(SI), X3    \
	INTERLEAVE(PUNPCKLLQ, PUNPCKHLQ, X0, X1, X4)     \
	INTERLEAVE(PUNPCKLLQ, PUNPCKHLQ, X2, X3, X5)     \
	INTERLEAVE(PUNPCKLQDQ, PUNPCKHQDQ, X0, X2, X1)   \
	INTERLEAVE(PUNPCKLQDQ, PUNPCKHQDQ, X4, X5, X3)   \
	MOVOU X0, (FIRST(columns)+rows*16)(DI)           \
	MOVOU X1, (FIRST(columns)+rows*16+2*LINE)(DI)    \
	MOVOU X4, (FIRST(columns)+rows*16+4*LINE)(DI)    \
	MOVOU X3, (FIRST(columns)+rows*16+6*LINE)(DI)

#define FOUR_ROWS(rows) \
	FOUR_COLUMNS(rows, 0) \
	FOUR_COLUMNS(rows, 1) \
	FOUR_COLUMNS(rows, 2) \
	FOUR_COLUMNS(rows, 3)

// func transposeSSE(to, from *block)
TEXT ·transposeSSE(SB), NOSPLIT, $0-16
	MOVQ to+0(FP), DI
	MOVQ from+8(FP), SI
	FOUR_ROWS(0)
	FOUR_ROWS(1)
	FOUR_ROWS(2)
	FOUR_ROWS(3)
	RET

// func mergeSSE(stored, solved *line, e *estimate, along, across int, marks []line) (key uint32)
TEXT ·mergeSSE(SB), NOSPLIT, $0-68
	MOVQ    stored+0(FP), DI
	MOVQ    solved+8(FP), SI
	MOVQ    e+16(FP), BX
	LEAQ    laneCells<>(SB), R8
	MOVQ    marks_base+40(FP), R9
	SPLAT(along+24(FP), X8)
	SPLAT(across+32(FP), X9)
	PABSD   X9, X9
	SPLAT(estimate_perLong(BX), X10)
	SPLAT(estimate_perShort(BX), X11)
	PCMPEQB X12, X12 // the keys, all noKey
	XORL    DX, DX   // the vector's first lane

vector:
	MOVOU    (DI)(DX*4), X2
	MOVOU    (SI)(DX*4), X0
	PMINUD   X2, X0
	PCMPEQL  X0, X2 // noKey where nothing fell
	MOVMSKPS X2, AX
	CMPL     AX, $0xf
	JEQ      next
	MOVOU    X0, (DI)(DX*4)
	PMOVZXBD (R8)(DX*1), X6
	PADDL    X8, X6
	PABSD    X6, X6
	MOVO     X6, X4
	PMAXSD   X9, X4
	PMINSD   X9, X6
	PMULLD   X10, X4
	PMULLD   X11, X6
	PADDL    X6, X4
	LEAQ     (R9)(DX*4), R10
	MOVL     estimate_landmarks(BX), CX

landmark:
	DECQ   CX
	JS     bounded
	SPLAT(estimate_atTarget(BX)(CX*4), X6)
	SPLAT(estimate_ceilings(BX)(CX*4), X5)
	SPLAT(estimate_floors(BX)(CX*4), X3)
	MOVL   estimate_offsets(BX)(CX*4), AX
	SHLQ   $6, AX
	MOVOU  (R10)(AX*1), X7
	PMINUD X5, X7
	PMAXUD X3, X7
	PSUBL  X7, X6
	PABSD  X6, X6
	PMAXUD X6, X4
	JMP    landmark

bounded:
	PADDL  X4, X0
	POR    X2, X0
	PMINUD X0, X12

next:
	ADDL   $4, DX
	CMPL   DX, $const_size
	JNE    vector
	PSHUFD $0x4e, X12, X1
	PMINUD X1, X12
	PSHUFD $0xb1, X12, X1
	PMINUD X1, X12
	MOVQ   X12, AX
	MOVL   AX, key+64(FP)
	RET
