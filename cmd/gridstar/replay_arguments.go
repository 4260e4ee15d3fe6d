package main

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// positionals are all of a command's arguments that are not flags. A plain list would end at the first flag.
// Every flag of the command must take a value.
type positionals []string

var _ kong.MapperValue = (*positionals)(nil)

// Decode implements kong.MapperValue. It takes the rest of the command line, and puts the flags back.
func (p *positionals) Decode(ctx *kong.DecodeContext) error {
	var flags []kong.Token
	flagsEnded := false
	for !ctx.Scan.Peek().IsEOL() {
		token := ctx.Scan.Pop()
		text := token.String()
		switch {
		case flagsEnded || token.Type == kong.PositionalArgumentToken || !strings.HasPrefix(text, "-"):
			*p = append(*p, text)
		case text == "--":
			flagsEnded = true
		case strings.Contains(text, "=") || ctx.Scan.Peek().IsEOL():
			flags = append(flags, token)
		default:
			flags = append(flags, token, ctx.Scan.Pop())
		}
	}
	for _, token := range slices.Backward(flags) {
		ctx.Scan.PushToken(token)
	}
	return nil
}
