package people_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"deskmate/internal/database/databasetest"
	"deskmate/knowledge/people"
)

func workbook(t *testing.T, rows ...[]any) string {
	book := excelize.NewFile()
	for i, row := range rows {
		if err := book.SetSheetRow("Sheet1", fmt.Sprint("B", i+2), &row); err != nil {
			t.Fatal(err)
		}
	}
	if err := book.SetRowVisible("Sheet1", len(rows)+1, false); err != nil { // as a filter on status leaves it
		t.Fatal(err)
	}
	data, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func TestThePeopleFileAsPeopleSaveIt(t *testing.T) {
	const chinese = "员工花名册（2027年1月）,,,,,,,\r\n\r\n序号,工号,姓名*,企业邮箱,所属部门,密级,角色,在职状态\r\n" +
		"1,007,林伟,Lin@example.com ,财务部 / 税务,机密,管理员：财务部、运营,在职\r\n2,008,张敏,,,,,已离职\r\n合计,2,,,,,,\r\n"
	gbk, _ := simplifiedchinese.GBK.NewEncoder().String(chinese)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(chinese, ",", "\t"))
	db := databasetest.Open(t)
	for name, content := range map[string]string{
		"plain.yaml": "- id: 007\n  name: 林伟\n  email: lin@example.com\n  departments: [财务部/税务]\n  clearance: Confidential\n  roles:\n    - admin: 财务部\n    - ops\n- {id: 008, status: left}\n",
		"keyed.yml":  "\ufeffpeople:\r\n\t- {id: '007', name: 林伟, email: lin@example.com, departments: 财务部>税务, clearance: 机密, roles: 'ops; admin:财务部'}\r\n\t- {id: '008', status: false}\r\n",
		"utf8.csv":   "\ufeff" + chinese,
		"gbk.CSV":    gbk,
		"utf16.txt":  utf16,
		"english.csv": "Employee ID;Full Name;E-mail;Phone;Department;Sub-department;Clearance (optional);Roles;Active\n" +
			"007;林伟;lin@example.com;123;财务部;税务;confidential;\"ops, admin:财务部\";Yes\n;;;;;;;;\n008.0;张敏;N/A;;;;;;FALSE\nExported on 4 January\n",
		"book.xlsx": workbook(t, []any{"Staff list"}, []any{"工号 ID", "姓名/Name", "Email", "一级部门", "二级部门", "Clearance", "Role", "Status"},
			[]any{"007", "林伟", "lin@example.com", "财务部", "税务", "confidential", "ops; admin:财务部"}, []any{"008", "张敏", nil, nil, nil, nil, nil, "Terminated"}),
	} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		d, err := people.Open(t.Context(), db, people.Options{File: path})
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		all, _ := d.Everyone(t.Context())
		if len(all) != 2 || all[1].ID != "008" || all[1].Level() != 0 ||
			fmt.Sprint(all[0]) != "{007 林伟 lin@example.com [] [财务部/税务 财务部] []  2 confidential true [财务部]}" {
			t.Errorf("%s reads as %v", name, all)
		}
	}
}

func TestAFileThatCannotBeUnderstoodNamesTheCause(t *testing.T) {
	db := databasetest.Open(t)
	for _, c := range [][3]string{
		{"p.csv", "id,name,clearence\n1,A,public\n", `did you mean "clearance"`},
		{"p.csv", "id,name,status\n1,A,active\n2,B,garden leave\n", `row 3: unknown status "garden leave"`},
		{"p.csv", "id,name,role\n1,A,Engineer\n", "a job title goes under title"},
		{"p.csv", "name,email\nA,a@example.com\nB,A@example.com\n", "also in row 2"},
		{"p.csv", "name,email\nA,\n", "row 2: a person needs"},
		{"p.csv", "1,A,a@example.com\n", "no header row"},
		{"p.yaml", "- id: a\n  department: hr\n", `line 2: unknown key "department"; did you mean "departments"`},
		{"p.yaml", "- {id: a, accounts: U123}", "needs its platform"},
		{"p.yaml", "id: a", "expected a list"},
	} {
		path := filepath.Join(t.TempDir(), c[0])
		if err := os.WriteFile(path, []byte(c[1]), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := people.Open(t.Context(), db, people.Options{File: path}); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q gave %v, want %s", c[1], err, c[2])
		}
	}
}
