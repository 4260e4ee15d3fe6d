package config

import (
	"go/ast"
	"go/parser"
	"go/token"
	"math"
	"strconv"
)

// angle returns the radians of rosparam's deg(90) or rad(pi/2), and NaN for any other text.
func angle(text string) float64 {
	parsed, err := parser.ParseExpr(text)
	call, isCall := parsed.(*ast.CallExpr)
	if err != nil || !isCall || len(call.Args) != 1 {
		return math.NaN()
	}
	switch text[:call.Lparen-call.Pos()] {
	case "deg":
		return evaluate(call.Args[0]) * math.Pi / 180
	case "rad":
		return evaluate(call.Args[0])
	}
	return math.NaN()
}

// evaluate does arithmetic on numbers and pi. Anything else is NaN.
func evaluate(expression ast.Expr) float64 {
	switch e := expression.(type) {
	case *ast.BasicLit:
		if v, err := strconv.ParseFloat(e.Value, 64); err == nil {
			return v
		}
	case *ast.Ident:
		if e.Name == "pi" {
			return math.Pi
		}
	case *ast.ParenExpr:
		return evaluate(e.X)
	case *ast.UnaryExpr:
		if e.Op == token.SUB {
			return -evaluate(e.X)
		}
	case *ast.BinaryExpr:
		x, y := evaluate(e.X), evaluate(e.Y)
		if v, known := map[token.Token]float64{token.ADD: x + y, token.SUB: x - y, token.MUL: x * y, token.QUO: x / y}[e.Op]; known {
			return v
		}
	}
	return math.NaN()
}
