package engine

import (
	"math"

	"github.com/protogen/protogen/runtime/internal/syntax"
)

// A Setting changes one of the Options. It is comparable, and is what a wire.Option holds.
type Setting struct {
	name   SettingName
	value  int64
	report *func(Toleration)
}

// A SettingName says which of the Options a Setting changes.
type SettingName uint8

// The names.
const (
	SetMaxBytes SettingName = iota + 1
	SetMaxItems
	SetMaxDepth
	SetMaxMemory
	SetWide
	SetKeepFloats
	SetRoundNumbers
	SetForward
	SetTolerance
	SetDirection
	SetNoShortcut
	SetOnlyShortcut
	setShortcutTried
	setReport
)

// NewSetting returns the setting of a number, or of a flag with the value 1 or 0.
func NewSetting(name SettingName, value int64) Setting { return Setting{name: name, value: value} }

// ReportSetting returns the setting of Report, which may be nil.
func ReportSetting(report *func(Toleration)) Setting { return Setting{name: setReport, report: report} }

// Apply changes o. A value out of range makes o invalid.
func (o *Options) Apply(s Setting) {
	name, most, on := "", int64(syntax.BytesCeiling), s.value == 1
	switch s.name {
	case SetMaxBytes:
		name, o.MaxBytes = "MaxBytes", uint32(s.value)
	case SetMaxItems:
		name, o.MaxItems = "MaxItems", uint32(s.value)
	case SetMaxDepth:
		name, most, o.MaxDepth = "MaxDepth", syntax.DepthCeiling, int32(s.value)
	case SetMaxMemory:
		name, most, o.MaxMemory = "MaxMemory", math.MaxInt64, s.value
	case SetWide:
		o.Wide = on
	case SetKeepFloats:
		o.KeepFloats = on
	case SetRoundNumbers:
		o.RoundNumbers = on
	case SetForward:
		o.Forward = on
	case SetTolerance:
		o.Tolerance = Tolerance(s.value)
	case SetDirection:
		o.Direction = Direction(s.value)
	case SetNoShortcut:
		o.NoShortcut = on
	case SetOnlyShortcut:
		o.OnlyShortcut = on
	case setShortcutTried:
		o.ShortcutTried = on
	case setReport:
		o.Report = s.report
	}
	if (s.value < 0 || s.value > most) && o.Invalid == nil {
		o.Invalid = syntax.Faultf(syntax.Limit, 0, "%s must be from 0 to %d, not %d", name, most, s.value)
	}
}

// ShortcutTried is the setting of the option of that name.
var ShortcutTried = Setting{name: setShortcutTried, value: 1}
