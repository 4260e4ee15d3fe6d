//go:build !purego

#include "textflag.h"

// The assembler lacks this instruction. It takes register numbers: d = all ones where n >= m.
#define VCMHS_B16(m, n, d) WORD $(0x6e203c00 | (m)<<16 | (n)<<5 | (d))

// Sixteen bytes read from offset 16-n are n set bytes, then clear ones.
DATA firstBytes<>+0(SB)/8, $-1
DATA firstBytes<>+8(SB)/8, $-1
GLOBL firstBytes<>(SB), RODATA|NOPTR, $32

// func stamp(costs []uint8, stride int, kernel []uint8, kernelStride, width, height int, overUnknown uint8)
TEXT ·stamp(SB), NOSPLIT, $0-81
	MOVD  costs_base+0(FP), R0
	MOVD  stride+24(FP), R1
	MOVD  kernel_base+32(FP), R2
	MOVD  kernelStride+56(FP), R3
	MOVD  width+64(FP), R4
	MOVD  height+72(FP), R5
	MOVBU overUnknown+80(FP), R6
	VDUP  R6, V31.B16
	VMOVI $255, V30.B16
	VMOVI $255, V29.B16 // which of sixteen columns are inside the rectangle

strip:
	CMP  $16, R4
	BGE  rows
	MOVD $firstBytes<>+16(SB), R6
	SUB  R4, R6
	VLD1 (R6), [V29.B16]

rows:
	MOVD R0, R6
	MOVD R2, R7
	MOVD R5, R8

row:
	VLD1.P (R7)(R3), [V0.B16]
	VLD1   (R6), [V1.B16]
	VAND   V29.B16, V0.B16, V0.B16
	VCMEQ  V30.B16, V1.B16, V3.B16 // the cell is unknown
	VCMHS_B16(31, 0, 2)            // the kernel reaches overUnknown
	VUMAX  V0.B16, V1.B16, V1.B16
	VAND   V3.B16, V2.B16, V2.B16
	VBIT   V2.B16, V0.B16, V1.B16
	VST1.P [V1.B16], (R6)(R1)
	SUBS   $1, R8
	BNE    row

	ADD  $16, R0
	ADD  $16, R2
	SUBS $16, R4
	BGT  strip
	RET

// TRANSLATE handles sixteen cells. It leaves in values only those that are neither full nor
// unknown, and in full and unknown the bit that each such cell has in its byte of the result.
#define TRANSLATE(values, costs, full, unknown) \
	VCMEQ V31.B16, values.B16, full.B16     \
	VCMEQ V30.B16, values.B16, unknown.B16  \
	VADD  full.B16, full.B16, costs.B16     \
	VORR  unknown.B16, costs.B16, costs.B16 \
	VORR  unknown.B16, full.B16, V16.B16    \
	VAND  V29.B16, full.B16, full.B16       \
	VAND  V29.B16, unknown.B16, unknown.B16 \
	VBIT  V16.B16, V28.B16, values.B16

// PACK sums each four neighbouring bytes of four vectors, into the first.
#define PACK(a, b, c, d) \
	VADDP b.B16, a.B16, a.B16 \
	VADDP d.B16, c.B16, c.B16 \
	VADDP c.B16, a.B16, a.B16

// func translateTrinary(costs, values *[wordBits]uint8) (lethal, unknown uint64, ok bool)
TEXT ·translateTrinary(SB), NOSPLIT, $0-33
	MOVD  costs+0(FP), R0
	MOVD  values+8(FP), R1
	VLD1  (R1), [V0.B16, V1.B16, V2.B16, V3.B16]
	VMOVI $100, V31.B16
	VMOVI $255, V30.B16
	MOVD  $0x8040201008040201, R2
	VDUP  R2, V29.D2
	VMOVI $0, V28.B16
	TRANSLATE(V0, V4, V8, V12)
	TRANSLATE(V1, V5, V9, V13)
	TRANSLATE(V2, V6, V10, V14)
	TRANSLATE(V3, V7, V11, V15)
	VST1  [V4.B16, V5.B16, V6.B16, V7.B16], (R0)
	PACK(V8, V9, V10, V11)
	PACK(V12, V13, V14, V15)
	VADDP V12.B16, V8.B16, V8.B16
	VORR  V1.B16, V0.B16, V0.B16
	VORR  V3.B16, V2.B16, V2.B16
	VORR  V2.B16, V0.B16, V0.B16
	VMOV  V8.D[0], R2
	VMOV  V8.D[1], R3
	VMOV  V0.D[0], R4
	VMOV  V0.D[1], R5
	ORR   R5, R4
	CMP   $0, R4
	CSET  EQ, R4
	MOVD  R2, lethal+16(FP)
	MOVD  R3, unknown+24(FP)
	MOVB  R4, ok+32(FP)
	RET

#define MATCH(a, b) \
	VCMEQ b.B16, a.B16, a.B16 \
	VAND  V29.B16, a.B16, a.B16

// func matches(a, b *[wordBits]uint8) (same uint64)
TEXT ·matches(SB), NOSPLIT, $0-24
	MOVD  a+0(FP), R0
	MOVD  b+8(FP), R1
	VLD1  (R0), [V0.B16, V1.B16, V2.B16, V3.B16]
	VLD1  (R1), [V4.B16, V5.B16, V6.B16, V7.B16]
	MOVD  $0x8040201008040201, R2
	VDUP  R2, V29.D2
	MATCH(V0, V4)
	MATCH(V1, V5)
	MATCH(V2, V6)
	MATCH(V3, V7)
	PACK(V0, V1, V2, V3)
	VADDP V0.B16, V0.B16, V0.B16
	VMOV  V0.D[0], R2
	MOVD  R2, same+16(FP)
	RET
