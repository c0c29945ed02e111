package main

import (
	"archive/zip"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

// These make the least of each office format that holds a heading and a sentence.

func officeFile(main string, parts map[string]string) string {
	var file strings.Builder
	archive := zip.NewWriter(&file)
	parts["_rels/.rels"] = relationship("officeDocument", main)
	for name, content := range parts {
		part, _ := archive.Create(name)
		_, _ = io.WriteString(part, content)
	}
	_ = archive.Close()
	return file.String()
}

func relationship(kind, target string) string {
	return fmt.Sprintf(`<Relationships><Relationship Id=%q Type="http://schemas.example/%[1]s" Target=%q/></Relationships>`, kind, target)
}

func wordFile(heading, text string) string {
	return officeFile("word/document.xml", map[string]string{"word/document.xml": `<w:document><w:body><w:p><w:pPr><w:outlineLvl w:val="0"/></w:pPr><w:r><w:t>` +
		heading + `</w:t></w:r></w:p><w:p><w:r><w:t>` + text + `</w:t></w:r></w:p></w:body></w:document>`})
}

func slidesFile(heading, text string) string {
	const shape = `<p:sp><p:nvSpPr><p:nvPr><p:ph type=%q/></p:nvPr></p:nvSpPr><p:txBody><a:p><a:r><a:t>%s</a:t></a:r></a:p></p:txBody></p:sp>`
	return officeFile("ppt/presentation.xml", map[string]string{
		"ppt/presentation.xml":            `<p:presentation><p:sldIdLst><p:sldId id="1" r:id="slide"/></p:sldIdLst></p:presentation>`,
		"ppt/_rels/presentation.xml.rels": relationship("slide", "slide.xml"),
		"ppt/slide.xml":                   fmt.Sprintf("<p:sld><p:cSld><p:spTree>"+shape+shape+"</p:spTree></p:cSld></p:sld>", "title", heading, "body", text),
	})
}

func excelFile(t *testing.T, rows ...[]any) string {
	book := excelize.NewFile()
	for i, row := range rows {
		if err := book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row); err != nil {
			t.Fatal(err)
		}
	}
	var file strings.Builder
	if err := book.Write(&file); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func pdfFile(heading, text string) string {
	page := fmt.Sprintf("BT /F 20 Tf 70 720 Td (%s) Tj ET BT /F 10 Tf 70 680 Td (%s) Tj ET", heading, text)
	file, index := "%PDF-1.4\n", ""
	for i, object := range []string{
		"<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Kids[3 0 R]/Count 1>>",
		"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
		fmt.Sprintf("<</Length %d>>stream\n%s\nendstream", len(page), page),
	} {
		index += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%sxref\n0 5\n0000000000 65535 f \n%strailer<</Size 5/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF", file, index, len(file))
}
