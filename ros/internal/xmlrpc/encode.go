// Package xmlrpc speaks XML-RPC as ROS 1 does: every reply is a list of code, text and value, and
// what is written keeps to the subset that roscpp can read.
package xmlrpc

import (
	"encoding/base64"
	"maps"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"gridstar/ros/param"
)

const prologue = `<?xml version="1.0"?>`

func encodeCall(method string, args []param.Value) []byte {
	buf := appendText([]byte(prologue+"<methodCall><methodName>"), method)
	buf = appendParams(append(buf, "</methodName>"...), args...)
	return append(buf, "</methodCall>"...)
}

func encodeResponse(result param.Value) []byte {
	return append(appendParams([]byte(prologue+"<methodResponse>"), result), "</methodResponse>"...)
}

func appendParams(buf []byte, values ...param.Value) []byte {
	buf = append(buf, "<params>"...)
	for _, v := range values {
		buf = append(appendValue(append(buf, "<param>"...), v), "</param>"...)
	}
	return append(buf, "</params>"...)
}

func appendValue(buf []byte, v param.Value) []byte {
	buf = append(buf, "<value>"...)
	switch v := v.(type) {
	case param.Bool:
		digit := "0"
		if v {
			digit = "1"
		}
		buf = appendElement(buf, "boolean", digit)
	case param.Int:
		tag := "int"
		if v < math.MinInt32 || v > math.MaxInt32 {
			tag = "double"
		}
		buf = appendElement(buf, tag, strconv.Itoa(int(v)))
	case param.Float:
		buf = appendElement(buf, "double", strconv.FormatFloat(float64(v), 'g', -1, 64))
	case param.String:
		buf = appendElement(buf, "string", string(v))
	case param.Bytes:
		buf = appendElement(buf, "base64", base64.StdEncoding.EncodeToString(v))
	case param.List:
		buf = append(buf, "<array><data>"...)
		for _, item := range v {
			buf = appendValue(buf, item)
		}
		buf = append(buf, "</data></array>"...)
	case param.Dict:
		buf = append(buf, "<struct>"...)
		for _, key := range slices.Sorted(maps.Keys(v)) {
			buf = appendElement(append(buf, "<member>"...), "name", key)
			buf = append(appendValue(buf, v[key]), "</member>"...)
		}
		buf = append(buf, "</struct>"...)
	}
	return append(buf, "</value>"...)
}

func appendElement(buf []byte, tag, text string) []byte {
	return append(appendText(append(buf, "<"+tag+">"...), text), "</"+tag+">"...)
}

// appendText escapes as little as it can. xml.EscapeText writes quotes and newlines as numeric
// references, which roscpp does not decode.
func appendText(buf []byte, text string) []byte {
	for _, r := range text {
		switch {
		case r == '&':
			buf = append(buf, "&amp;"...)
		case r == '<':
			buf = append(buf, "&lt;"...)
		case r == '>':
			buf = append(buf, "&gt;"...)
		case r == '\r': // a bare one would be read as a newline
			buf = append(buf, "&#13;"...)
		case r < ' ' && r != '\n' && r != '\t', r == 0xFFFE, r == 0xFFFF: // not allowed in XML
			buf = utf8.AppendRune(buf, utf8.RuneError)
		default:
			buf = utf8.AppendRune(buf, r)
		}
	}
	return buf
}
