package parse

import (
	"bytes"
	"errors"
	"reflect"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/simplifiedchinese"
)

func TestCSVReadsTheSameHoweverItIsSaved(t *testing.T) {
	legacy, _ := simplifiedchinese.GBK.NewEncoder().String("城市,上限\r\n北京,\"1,200\"\r\n上海,007\r\n")
	for _, saved := range []string{
		legacy, "\ufeff城市;上限\n北京;1,200\n上海;007", "城市\t上限\n北京\t1,200\n上海\t=\"007\"\n", "sep=|\n城市|上限\n北京|1,200\n上海|007\n",
		"\n,城市, 上限,\n\n,北京, \"1,200\" ,\n,,,\n,城市,上限,\n,上海,007,\n", "城市，上限\n北京，1,200\n上海，007\n",
	} {
		expect(t, "a.csv", saved, "城市: 北京 | 上限: 1,200", "城市: 上海 | 上限: 007")
	}
}

func TestTitlesAndHeadersAreToldFromRows(t *testing.T) {
	expect(t, "title.csv", "Limits\nExported:,1 May\nCity,Grade,Limit\nOslo,M1,27\" screen\n", "table: Limits Exported: 1 May", `City: Oslo | Grade: M1 | Limit: 27" screen`)
	expect(t, "groups.csv", "City,Hotel,\n,Low,High\nOslo,1,2\n", "City: Oslo | Hotel Low: 1 | Hotel High: 2")
	expect(t, "units.csv", "City,Limit\n,NOK\nOslo,1\n", "City: Oslo | Limit NOK: 1")
	expect(t, "pairs.csv", "Hotel,800\nMeals,100\n", "Hotel: 800", "Meals: 100")
	expect(t, "two.csv", "City,Limit\nOslo,1\n\nGrade,Days\nM1,20\n", "City: Oslo | Limit: 1", "Grade: M1 | Days: 20")
	expect(t, "gap.csv", "City,Limit\nOslo,1\n\nRome,none\nBern,2\n", "City: Oslo | Limit: 1", "City: Rome | Limit: none", "City: Bern | Limit: 2")
}

func workbook(t *testing.T, options ...excelize.Options) []byte {
	book := excelize.NewFile()
	percent, _ := book.NewStyle(&excelize.Style{NumFmt: 9})
	date, _ := book.NewStyle(&excelize.Style{NumFmt: 14})
	_, _ = book.NewSheet("Limits")
	_, _ = book.NewSheet("Notes")
	book.SetActiveSheet(1)
	var errs []error
	for at, row := range map[string][]any{
		"A1": {"Hotels"}, "A2": {"City", "Rate", "From", "Salary", "Twice"},
		"A3": {"Oslo", 0.25, time.Date(2025, 3, 1, 0, 0, 0, 0, time.UTC), 9000}, "A4": {nil, 0.5}, "A5": {"Old\nrow", 1},
	} {
		errs = append(errs, book.SetSheetRow("Limits", at, &row))
	}
	errs = append(errs, book.MergeCell("Limits", "A1", "C1"), book.MergeCell("Limits", "A3", "A4"), book.SetCellStyle("Limits", "B3", "B4", percent),
		book.SetCellStyle("Limits", "C3", "C3", date), book.SetCellFormula("Limits", "E3", "B3*2"), book.SetColVisible("Limits", "D", false),
		book.SetRowVisible("Limits", 5, false), book.SetCellStr("Sheet1", "A1", "Hidden"), book.SetSheetVisible("Sheet1", false), book.SetCellStr("Notes", "B2", "Ask finance."))
	var saved bytes.Buffer
	if err := errors.Join(append(errs, book.Write(&saved, options...))...); err != nil {
		t.Fatal(err)
	}
	return saved.Bytes()
}

func TestAWorkbookReadsAsItIsDisplayed(t *testing.T) {
	expect(t, "a.xlsx", workbook(t), "# Limits", "table: Hotels", "City: Oslo | Rate: 25% | From: 2025-03-01 | Twice: 0.5", "City: Oslo | Rate: 50%", "# Notes", "Ask finance.")
	if rows, err := Rows("a.xlsx", workbook(t)); err != nil || !reflect.DeepEqual(rows[3:], [][]string{{"Oslo", "50%"}, {"Old\nrow", "1"}}) {
		t.Errorf("rows = %q, %v", rows, err)
	}
	_, err := File(t.Context(), "a.xlsx", workbook(t, excelize.Options{Password: "x"}))
	expectRefusal(t, err, Password)
}
