package pdfpage

import (
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

const (
	thickest   = 3.5    // points; a thicker bar is shading
	maxObjects = 20_000 // on one page; more make a map or a drawing, not a table
)

type matrix = structs.FPDF_FS_MATRIX

// then returns the transformation that applies m and then n.
func then(m, n matrix) matrix {
	return matrix{
		A: m.A*n.A + m.B*n.C, B: m.A*n.B + m.B*n.D, C: m.C*n.A + m.D*n.C, D: m.C*n.B + m.D*n.D,
		E: m.E*n.A + m.F*n.C + n.E, F: m.E*n.B + m.F*n.D + n.F,
	}
}

// A sketch collects what is drawn on a page. An object that PDFium cannot describe is passed over.
type sketch struct {
	*File
	view           view
	into           *Page
	objects, paths int
}

func (f *File) drawings(page requests.Page, v view, into *Page) error {
	count, err := f.pdf.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: page})
	if err != nil {
		return err
	}
	s := sketch{File: f, view: v, into: into}
	for i := 0; i < count.Count && s.objects < maxObjects; i++ {
		if got, err := f.pdf.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: page, Index: i}); err == nil {
			s.object(got.PageObject, matrix{A: 1, D: 1})
		}
	}
	into.Pictured = into.Pictured || s.paths > 100
	return nil
}

func (s *sketch) object(object references.FPDF_PAGEOBJECT, outer matrix) {
	s.objects++
	kind, err := s.pdf.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object})
	if err != nil || kind.Type == enums.FPDF_PAGEOBJ_TEXT {
		return
	}
	own, err := s.pdf.FPDFPageObj_GetMatrix(&requests.FPDFPageObj_GetMatrix{PageObject: object})
	if err != nil {
		return
	}
	switch m := then(own.Matrix, outer); kind.Type {
	case enums.FPDF_PAGEOBJ_IMAGE:
		s.into.Pictured = true
	case enums.FPDF_PAGEOBJ_PATH:
		s.paths++
		s.path(object, m)
	case enums.FPDF_PAGEOBJ_FORM:
		count, err := s.pdf.FPDFFormObj_CountObjects(&requests.FPDFFormObj_CountObjects{PageObject: object})
		for i := 0; err == nil && i < count.Count && s.objects < maxObjects; i++ {
			if got, err := s.pdf.FPDFFormObj_GetObject(&requests.FPDFFormObj_GetObject{PageObject: object, Index: uint64(i)}); err == nil {
				s.object(got.PageObject, m)
			}
		}
	}
}

// path finds rules drawn either way: as stroked lines, or as thin filled rectangles.
func (s *sketch) path(object references.FPDF_PAGEOBJECT, m matrix) {
	mode, modeErr := s.pdf.FPDFPath_GetDrawMode(&requests.FPDFPath_GetDrawMode{PageObject: object})
	count, err := s.pdf.FPDFPath_CountSegments(&requests.FPDFPath_CountSegments{PageObject: object})
	if modeErr != nil || err != nil || count.Count > maxObjects/4 {
		return
	}
	var last, shape box
	for i := range count.Count {
		segment, err := s.pdf.FPDFPath_GetPathSegment(&requests.FPDFPath_GetPathSegment{PageObject: object, Index: i})
		if err != nil {
			return
		}
		kind, kindErr := s.pdf.FPDFPathSegment_GetType(&requests.FPDFPathSegment_GetType{PathSegment: segment.PathSegment})
		point, err := s.pdf.FPDFPathSegment_GetPoint(&requests.FPDFPathSegment_GetPoint{PathSegment: segment.PathSegment})
		if kindErr != nil || err != nil || kind.Type == enums.FPDF_SEGMENT_BEZIERTO && !mode.Stroke {
			return
		}
		at := then(matrix{E: point.X, F: point.Y}, m)
		here := box{float64(at.E), float64(at.F), float64(at.E), float64(at.F)}
		switch {
		case kind.Type == enums.FPDF_SEGMENT_MOVETO:
			s.rule(shape)
			shape = here
		case !mode.Stroke:
			shape = shape.union(here)
		case kind.Type == enums.FPDF_SEGMENT_LINETO:
			s.rule(last.union(here))
		}
		last = here
	}
	s.rule(shape)
}

func (s *sketch) rule(b box) {
	if w, h := b.x1-b.x0, b.y1-b.y0; min(w, h) <= thickest && max(w, h) > thickest {
		s.into.Rules = append(s.into.Rules, s.view.place(b))
	}
}
