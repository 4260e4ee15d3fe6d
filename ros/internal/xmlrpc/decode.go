package xmlrpc

import (
	"bytes"
	"encoding/base64"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"gridstar/ros/param"
)

const (
	// MaxSize is the longest call or reply, in bytes.
	MaxSize = 16 << 20
	// MaxDepth is how many lists and dictionaries may lie inside one another.
	MaxDepth = 64
)

var (
	errTooLong = fmt.Errorf("XML-RPC body is over the limit of %d bytes", MaxSize)
	errTooDeep = fmt.Errorf("XML-RPC value is nested deeper than the limit of %d", MaxDepth)
)

// document is a call or a reply.
type document struct {
	method string
	values []param.Value
	fault  bool
}

// decode reads a body whose announced length is given, or -1 if unknown.
func decode(body io.Reader, length int64) (document, error) {
	if length > MaxSize {
		return document{}, errTooLong
	}
	data, err := io.ReadAll(io.LimitReader(body, MaxSize+1))
	if err != nil {
		return document{}, err
	}
	if len(data) > MaxSize {
		return document{}, errTooLong
	}
	p := parser{tokens: xml.NewDecoder(bytes.NewReader(data))}
	doc := p.document()
	return doc, p.err
}

// parser descends through the elements. After its first error every element looks empty.
type parser struct {
	tokens *xml.Decoder
	err    error
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

// next returns the tag of the current element's next child, or "" at its end, and the text before that.
func (p *parser) next() (tag, text string) {
	var chars []byte
	for p.err == nil {
		token, err := p.tokens.Token()
		p.fail(err)
		switch token := token.(type) {
		case xml.CharData:
			chars = append(chars, token...)
		case xml.StartElement:
			return token.Name.Local, string(chars)
		case xml.EndElement:
			return "", string(chars)
		}
	}
	return "", ""
}

// enter opens the next child, which must have the wanted tag. It is false at the element's end.
func (p *parser) enter(want string) bool {
	tag, _ := p.next()
	if tag != "" && tag != want {
		p.unexpected(tag)
	}
	return tag == want
}

// open is enter for a child that must be there.
func (p *parser) open(want string) {
	if !p.enter(want) {
		p.fail(fmt.Errorf("XML-RPC element <%s> is missing", want))
	}
}

// rest closes an element that has no more children and returns its text.
func (p *parser) rest() string {
	tag, text := p.next()
	if tag != "" {
		p.unexpected(tag)
	}
	return text
}

func (p *parser) unexpected(tag string) {
	p.fail(fmt.Errorf("unexpected XML-RPC element <%.40s>", tag))
}

func (p *parser) document() document {
	var doc document
	if root, _ := p.next(); root != "methodCall" && root != "methodResponse" {
		p.unexpected(root)
	}
	for tag, _ := p.next(); tag != ""; tag, _ = p.next() {
		switch tag {
		case "methodName":
			doc.method = p.rest()
		case "params":
			for p.enter("param") {
				doc.values = append(doc.values, p.lastValue(0))
			}
		case "fault":
			doc.fault, doc.values = true, []param.Value{p.lastValue(0)}
		default:
			p.unexpected(tag)
		}
	}
	return doc
}

// lastValue reads the <value> that ends the current element.
func (p *parser) lastValue(depth int) param.Value {
	p.open("value")
	v := p.value(depth)
	p.rest()
	return v
}

// value reads an opened <value>.
func (p *parser) value(depth int) param.Value {
	if depth > MaxDepth {
		p.fail(errTooDeep)
	}
	tag, text := p.next()
	if tag == "" {
		return param.String(text) // roscpp sends strings without a type
	}
	defer p.rest()
	switch tag {
	case "array":
		list := param.List{}
		if p.enter("data") {
			for p.enter("value") {
				list = append(list, p.value(depth+1))
			}
			p.rest()
		}
		return list
	case "struct":
		dict := param.Dict{}
		for p.enter("member") {
			p.open("name")
			key := p.rest()
			dict[key] = p.lastValue(depth + 1)
		}
		return dict
	}
	v, err := scalar(tag, p.rest())
	p.fail(err)
	return v
}

func scalar(tag, text string) (param.Value, error) {
	trimmed := strings.TrimSpace(text)
	switch tag {
	case "string", "dateTime.iso8601":
		return param.String(text), nil
	case "int", "i4":
		v, err := strconv.ParseInt(trimmed, 10, 32)
		return param.Int(v), err
	case "double":
		v, err := strconv.ParseFloat(strings.Replace(trimmed, "-nan", "nan", 1), 64) // C prints NaN with its sign
		return param.Float(v), err
	case "boolean":
		v, err := strconv.ParseBool(trimmed)
		return param.Bool(v), err
	case "base64":
		v, err := base64.StdEncoding.DecodeString(trimmed)
		return param.Bytes(v), err
	}
	return nil, errors.New("unknown XML-RPC type")
}
