//go:build !purego

#include "textflag.h"

// Sixteen bytes read from offset 16-n are n set bytes, then clear ones.
DATA firstBytes<>+0(SB)/8, $-1
DATA firstBytes<>+8(SB)/8, $-1
GLOBL firstBytes<>(SB), RODATA|NOPTR, $32

// SPLAT fills a vector with the low byte of AX.
#define SPLAT(v) \
	MOVQ      AX, v   \
	PUNPCKLBW v, v    \
	PUNPCKLWL v, v    \
	PSHUFD    $0, v, v

// func stamp(costs []uint8, stride int, kernel []uint8, kernelStride, width, height int, overUnknown uint8)
TEXT ·stamp(SB), NOSPLIT, $0-81
	MOVQ    costs_base+0(FP), DI
	MOVQ    stride+24(FP), R8
	MOVQ    kernel_base+32(FP), SI
	MOVQ    kernelStride+56(FP), R9
	MOVQ    width+64(FP), R10
	MOVBLZX overUnknown+80(FP), AX
	SPLAT(X7)
	PCMPEQB X6, X6
	MOVO    X6, X5 // which of sixteen columns are inside the rectangle

strip:
	CMPQ  R10, $16
	JGE   rows
	LEAQ  firstBytes<>+16(SB), AX
	SUBQ  R10, AX
	MOVOU (AX), X5

rows:
	MOVQ DI, AX
	MOVQ SI, BX
	MOVQ height+72(FP), CX

row:
	MOVOU   (BX), X0
	MOVOU   (AX), X1
	PAND    X5, X0
	MOVO    X7, X2
	PMAXUB  X0, X2
	PCMPEQB X0, X2 // the kernel reaches overUnknown
	MOVO    X6, X3
	PCMPEQB X1, X3 // the cell is unknown
	PAND    X3, X2
	PANDN   X1, X2
	PMAXUB  X0, X2
	MOVOU   X2, (AX)
	ADDQ    R8, AX
	ADDQ    R9, BX
	DECQ    CX
	JNZ     row

	ADDQ $16, DI
	ADDQ $16, SI
	SUBQ $16, R10
	JG   strip
	RET

// TRANSLATE handles the sixteen cells from a given one. X4 gathers the bits of any other value.
#define TRANSLATE(first) \
	MOVOU    first(SI), X0 \
	MOVO     X7, X1        \
	PCMPEQB  X0, X1        \
	MOVO     X6, X2        \
	PCMPEQB  X0, X2        \
	PMOVMSKB X1, AX        \
	PMOVMSKB X2, BX        \
	SHLQ     $first, AX    \
	SHLQ     $first, BX    \
	ORQ      AX, R8        \
	ORQ      BX, R9        \
	MOVO     X1, X3        \
	POR      X2, X3        \
	PANDN    X0, X3        \
	POR      X3, X4        \
	PADDB    X1, X1        \
	POR      X2, X1        \
	MOVOU    X1, first(DI)

// func translateTrinary(costs, values *[wordBits]uint8) (lethal, unknown uint64, ok bool)
TEXT ·translateTrinary(SB), NOSPLIT, $0-33
	MOVQ    costs+0(FP), DI
	MOVQ    values+8(FP), SI
	MOVQ    $100, AX
	SPLAT(X7)
	PCMPEQB X6, X6
	PXOR    X4, X4
	XORQ    R8, R8
	XORQ    R9, R9
	TRANSLATE(0)
	TRANSLATE(16)
	TRANSLATE(32)
	TRANSLATE(48)
	PXOR     X0, X0
	PCMPEQB  X0, X4
	PMOVMSKB X4, AX
	CMPL     AX, $0xffff
	MOVQ     R8, lethal+16(FP)
	MOVQ     R9, unknown+24(FP)
	SETEQ    ok+32(FP)
	RET

#define MATCH(first) \
	MOVOU    first(SI), X0 \
	MOVOU    first(DI), X1 \
	PCMPEQB  X0, X1        \
	PMOVMSKB X1, AX        \
	SHLQ     $first, AX    \
	ORQ      AX, BX

// func matches(a, b *[wordBits]uint8) (same uint64)
TEXT ·matches(SB), NOSPLIT, $0-24
	MOVQ a+0(FP), SI
	MOVQ b+8(FP), DI
	XORQ BX, BX
	MATCH(0)
	MATCH(16)
	MATCH(32)
	MATCH(48)
	MOVQ BX, same+16(FP)
	RET
