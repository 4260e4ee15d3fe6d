// Offsets in bytes, within a line and within steps.
#define LINE 64
#define ODD 32
#define STEPS 192
#define RISING 64
#define FALLING 128

// The cell of each lane of a line, a byte each.
DATA laneCells<>+0(SB)/8, $0x0e0c0a0806040200
DATA laneCells<>+8(SB)/8, $0x0f0d0b0907050301
GLOBL laneCells<>(SB), RODATA|NOPTR, $16
