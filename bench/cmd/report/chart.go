package main

import (
	"fmt"
	"maps"
	"math"
	"strings"

	"github.com/protogen/protogen/bench/codec"
)

// A bar is how one rival is drawn.
type bar struct {
	rival         codec.Name
	label, colour string
}

// The colours are Okabe and Ito's, which stay apart for colour-blind readers.
var series = []bar{
	{codec.Msgp, "msgp (no checks)", "#0072b2"},
	{codec.VTProtobuf, "vtprotobuf (no checks)", "#56b4e9"},
	{codec.Careful, "careful fxamacker", "#009e73"},
	{codec.TypeScript, "TypeScript reference", "#e69f00"},
	{codec.EncodingJSON, "encoding/json, on JSON", "#cc79a7"},
}

// The layout, in pixels.
const (
	chartWidth = 900
	panelLeft  = 120
	panelWidth = 370
	panelGap   = 24
	panelTop   = 122
	barPitch   = 13
	groupGap   = 14
	lossColour = "#b3261e"
)

// A canvas draws ratios on a logarithmic scale from 10^low to 10^high.
type canvas struct {
	strings.Builder
	low, high float64
	series    []bar
}

func (c *canvas) rect(x, y, width, height float64, colour string) {
	fmt.Fprintf(c, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"/>`+"\n", x, y, width, height, colour)
}

func (c *canvas) text(x, y float64, attributes, text string) {
	fmt.Fprintf(c, `<text x="%.1f" y="%.1f" %s>%s</text>`+"\n", x, y, attributes, text)
}

func (c *canvas) x(panel int, ratio float64) float64 {
	return panelLeft + float64(panel)*(panelWidth+panelGap) + panelWidth*(math.Log10(ratio)-c.low)/(c.high-c.low)
}

// A group is the bars of one workload, in the panels for decoding and encoding.
type group struct {
	workload string
	panels   [2]map[codec.Name]float64
}

func groupsOf(rows []row) []group {
	var groups []group
	for _, r := range rows {
		if len(groups) == 0 || groups[len(groups)-1].workload != r.workload {
			groups = append(groups, group{r.workload, [2]map[codec.Name]float64{{}, {}}})
		}
		panel := groups[len(groups)-1].panels[0]
		if r.job == encode {
			panel = groups[len(groups)-1].panels[1]
		}
		maps.Copy(panel, r.ratios)
		delete(panel, codec.Reversed)
	}
	return groups
}

func (g group) height() float64 {
	return float64(barPitch*max(len(g.panels[0]), len(g.panels[1])) + groupGap)
}

// chart draws a bar from 1 to each ratio: to the right where protogen wins, to the left where it loses.
func chart(rows []row, series []bar) string {
	const labelRoom = 0.6 // in powers of ten
	c, groups, bottom := &canvas{low: -1, high: 1.5, series: series}, groupsOf(rows), float64(panelTop)
	for _, g := range groups {
		bottom += g.height()
		for _, panel := range g.panels {
			for _, ratio := range panel {
				c.low, c.high = min(c.low, math.Log10(ratio)-labelRoom), max(c.high, math.Log10(ratio)+labelRoom)
			}
		}
	}
	height := int(bottom) + 34
	fmt.Fprintf(c, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-family="sans-serif" font-size="12" fill="#222">`+"\n", chartWidth, height)
	c.rect(0, 0, chartWidth, float64(height), "#fff")
	c.heading()
	for panel, title := range []string{"Decode", "Encode"} {
		c.axes(panel, title, bottom)
	}
	y := float64(panelTop)
	for _, g := range groups {
		c.rect(16, y, chartWidth-32, 0.5, "#999")
		c.text(16, y+g.height()/2+4, `font-weight="bold"`, g.workload)
		for panel, ratios := range g.panels {
			c.bars(panel, y+groupGap/2, ratios)
		}
		y += g.height()
	}
	return c.String() + "</svg>\n"
}

func (c *canvas) heading() {
	c.text(16, 28, `font-size="17" font-weight="bold"`, "Each rival's time over protogen's")
	c.text(16, 47, `fill="#555"`, "protogen checks the whole schema. A bar to the right of 1× is a win, and one in the red field is a loss. The scale is logarithmic.")
	for i, s := range c.series {
		x := 16 + 176*float64(i)
		c.rect(x, 61, 12, 12, s.colour)
		c.text(x+17, 71, "", s.label)
	}
}

func (c *canvas) axes(panel int, title string, bottom float64) {
	left, even := c.x(panel, math.Pow(10, c.low)), c.x(panel, 1)
	c.rect(left, panelTop, even-left, bottom-panelTop, "#fdecea")
	c.text(even, panelTop-24, `font-size="14" font-weight="bold" text-anchor="middle"`, title)
	c.text(even-6, panelTop-7, `font-size="11" text-anchor="end" fill="`+lossColour+`"`, "← we lose")
	c.text(even+6, panelTop-7, `font-size="11" fill="#555"`, "we win →")
	for power := int(math.Ceil(c.low)); float64(power) <= c.high-0.2; power++ {
		x := c.x(panel, math.Pow10(power))
		c.rect(x-0.5, panelTop, 1, bottom-panelTop+4, "#ddd")
		c.text(x, bottom+18, `font-size="11" text-anchor="middle" fill="#555"`, fmt.Sprint(math.Pow10(power), "×"))
	}
	c.rect(even-0.5, panelTop, 1, bottom-panelTop+4, "#222")
}

func (c *canvas) bars(panel int, y float64, ratios map[codec.Name]float64) {
	for _, s := range c.series {
		ratio, ok := ratios[s.rival]
		if !ok {
			continue
		}
		from, to := c.x(panel, 1), c.x(panel, ratio)
		c.rect(min(from, to), y+1, max(math.Abs(to-from), 1.5), barPitch-2, s.colour)
		if ratio < 1 {
			c.text(to-4, y+10, `font-size="10.5" font-weight="bold" text-anchor="end" fill="`+lossColour+`"`, figure(ratio))
		} else {
			c.text(to+4, y+10, `font-size="10.5"`, figure(ratio))
		}
		y += barPitch
	}
}
