package local

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// A message is an encoded protocol buffer. The field numbers in this file are those of
// https://github.com/onnx/onnx/blob/main/onnx/onnx.proto.
type message []byte

func (m message) number(field protowire.Number, v int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(v))
}

func (m message) bytes(field protowire.Number, v []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), v)
}

func (m message) text(field protowire.Number, v string) message { return m.bytes(field, []byte(v)) }

// ONNX's element types.
const (
	typeFloat = 1
	typeInt8  = 3
	typeInt64 = 7
)

// microsoft is the domain of ONNX Runtime's fused operators.
const microsoft = "com.microsoft"

func intAttribute(name string, v int) message {
	return message{}.text(1, name).number(3, v).number(20, 2)
}

func floatAttribute(name string, v float32) message {
	m := protowire.AppendTag(message{}.text(1, name), 2, protowire.Fixed32Type)
	return message(protowire.AppendFixed32(m, math.Float32bits(v))).number(20, 1)
}

// A graph collects nodes and constants. Its methods return the name of the value that they add.
type graph struct {
	body   message
	values int
}

func (g *graph) name() string {
	g.values++
	return "v" + strconv.Itoa(g.values)
}

// node adds an operator, written "Add" or "domain:Gelu", with several outputs.
func (g *graph) node(op string, inputs, outputs []string, attributes ...message) {
	var m message
	if domain, name, ok := strings.Cut(op, ":"); ok {
		m, op = m.text(7, domain), name
	}
	m = m.text(4, op)
	for _, name := range inputs {
		m = m.text(1, name)
	}
	for _, name := range outputs {
		m = m.text(2, name)
	}
	for _, attribute := range attributes {
		m = m.bytes(5, attribute)
	}
	g.body = g.body.bytes(1, m)
}

// apply adds an operator with one output.
func (g *graph) apply(op string, inputs []string, attributes ...message) string {
	out := g.name()
	g.node(op, inputs, []string{out}, attributes...)
	return out
}

func (g *graph) constant(element int, data []byte, dims ...int) string {
	name := g.name()
	m := message{}.number(2, element).text(8, name)
	for _, dim := range dims {
		m = m.number(1, dim)
	}
	g.body = g.body.bytes(5, m.bytes(9, data))
	return name
}

func (g *graph) floats(values []float32, dims ...int) string {
	data, _ := binary.Append(nil, le, values) // fails only for types of no fixed size
	return g.constant(typeFloat, data, dims...)
}

// input declares a value that the caller supplies, of any shape.
func (g *graph) input(name string, element int) string {
	g.body = g.body.bytes(11, valueInfo(name, element))
	return name
}

func valueInfo(name string, element int) message {
	return message{}.text(1, name).bytes(2, message{}.bytes(1, message{}.number(1, element)))
}

// model returns the finished ONNX file (IR 9, opset 17), which gives result as outputName.
func (g *graph) model(result string) []byte {
	g.node("Identity", []string{result}, []string{outputName})
	return message{}.number(1, 9).
		bytes(8, message{}.number(2, 17)).
		bytes(8, message{}.text(1, microsoft).number(2, 1)).
		bytes(7, g.body.text(2, "encoder").bytes(12, valueInfo(outputName, typeFloat)))
}
