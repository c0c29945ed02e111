package people

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"deskmate/internal/config"
	"deskmate/internal/text"
	"deskmate/knowledge/access"
	"deskmate/knowledge/parse"
)

// headings lists the column names for each field, as squeeze leaves them.
var headings = map[string]string{
	"id":          "id employeeid employeeno employeenumber staffid staffno personid userid username 工号 员工编号 员工号 员工工号 员工id 人员编号 编号",
	"name":        "name fullname employeename displayname 姓名 名字 员工姓名",
	"email":       "email emailaddress workemail mail 邮箱 电子邮箱 电子邮件 企业邮箱 工作邮箱 公司邮箱 邮箱地址 邮件",
	"title":       "title jobtitle position 职位 职务 岗位",
	"accounts":    "accounts account 账号 帐号 账户",
	"departments": "departments department dept 部门 所属部门 所在部门 部门名称",
	"level":       "一级部门 二级部门 三级部门 四级部门 五级部门 subdepartment",
	"groups":      "groups group usergroups 用户组 群组 组 分组",
	"location":    "location office worklocation city 地点 工作地点 办公地点 工作地 城市 地区",
	"clearance":   "clearance clearancelevel securityclearance 密级 保密级别 保密等级 权限级别",
	"roles":       "roles role 角色",
	"status":      "status state active isactive employmentstatus employeestatus accountstatus 状态 在职状态 员工状态 人员状态 账号状态 是否在职",
	"slack":       "slack slackid slackuserid slack账号",
	"feishu":      "feishu feishuid lark larkid openid 飞书 飞书id 飞书账号",
	"wecom":       "wecom wecomid wecomuserid 企业微信 企业微信id 企业微信账号 企微 企微账号",
}

var fieldOf = func() map[string]string {
	fields := map[string]string{}
	for field, names := range headings {
		for name := range strings.FieldsSeq(names) {
			fields[name] = field
		}
	}
	return fields
}()

var headingParts = regexp.MustCompile(`\p{Han}+|[a-z]+`)

// field returns the field that a column heading names, or "". A heading may carry
// a note in brackets, or be written in both languages.
func field(heading string) string {
	heading, _, _ = strings.Cut(squeeze(heading), "(")
	if f, ok := fieldOf[heading]; ok {
		return f
	}
	if parts := headingParts.FindAllString(heading, -1); len(parts) == 2 && fieldOf[parts[0]] == fieldOf[parts[1]] {
		return fieldOf[parts[0]]
	}
	return ""
}

// header returns each column's field if the row is a header: one that names two
// fields, of which one identifies a person.
func header(row []string) []string {
	fields := make([]string, len(row))
	for i, heading := range row {
		fields[i] = field(heading)
	}
	identifies := slices.ContainsFunc(fields, func(f string) bool {
		return slices.Contains([]string{"id", "email", "accounts", "slack", "feishu", "wecom"}, f)
	})
	if !identifies || len(distinct(fields)) < 2 {
		return nil
	}
	return fields
}

// checkHeader refuses a near miss, because ignoring "Clearence" or "Staus" would
// widen rights. Other columns, such as a phone number, are ordinary.
func checkHeader(row, fields []string) error {
	for i, heading := range row {
		word := squeeze(heading)
		if fields[i] != "" || strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII }) {
			continue
		}
		if meant := text.Nearest(word, slices.Sorted(maps.Keys(headings))); meant != "" && meant != "level" {
			return fmt.Errorf("unknown column %q; did you mean %q? If not, rename it", heading, meant)
		}
	}
	return nil
}

var errNoHeader = errors.New("no header row; name the columns, such as id, name, email, departments (工号, 姓名, 邮箱, 部门)")

// readTable reads the people below a table's header, which title rows may precede.
func readTable(path string, data []byte) ([]*entry, error) {
	rows, err := parse.Rows(path, data)
	if err != nil {
		return nil, err
	}
	var entries []*entry
	var fields []string
	for n, row := range rows {
		place := fmt.Sprintf("row %d", n+1)
		if found := header(row); found != nil {
			if err := checkHeader(row, found); err != nil {
				return nil, fmt.Errorf("%s: %w", place, err)
			}
			fields = found
			continue
		}
		if fields == nil || isNote(row) && !deactivates(row, fields) {
			continue
		}
		e := &entry{place: place}
		for i, cell := range row[:min(len(row), len(fields))] {
			if err := e.set(fields[i], strings.TrimSpace(cell)); err != nil {
				return nil, fmt.Errorf("%s: %w", place, err)
			}
		}
		entries = append(entries, e)
	}
	if fields == nil {
		return nil, errNoHeader
	}
	return entries, nil
}

var (
	noteStart = regexp.MustCompile(`(?i)^(total\b|notes?\b|source\b|合计|总计|小计|备注|注[:：]|说明|制表)`)
	comment   = regexp.MustCompile(`^#(\D|$)`) // "#1001" is an id
)

// deactivates reports a row that shuts someone out. However it looks, it must not be passed over.
func deactivates(row, fields []string) bool {
	for i, cell := range row[:min(len(row), len(fields))] {
		if word := squeeze(cell); fields[i] == "status" && word != "0" && slices.Contains(standings[access.Deactivated], word) { // 0 may be a total
			return len(distinct(row)) > 1
		}
	}
	return false
}

// isNote reports an empty row, a comment, a total, or a line of prose across the table.
func isNote(row []string) bool {
	var cells []string
	for _, cell := range row {
		if cell = strings.TrimSpace(cell); cell != "" {
			cells = append(cells, cell)
		}
	}
	if cells = slices.Compact(cells); len(cells) == 0 || comment.MatchString(cells[0]) {
		return true
	}
	return !strings.Contains(strings.Join(cells, ""), "@") && noteStart.MatchString(cells[0]) ||
		len(cells) == 1 && (strings.Contains(cells[0], " ") || strings.ContainsFunc(cells[0], func(r rune) bool { return unicode.Is(unicode.Han, r) }))
}

// exportedNumber matches a numeric id as data tools write it: 1001.0.
var exportedNumber = regexp.MustCompile(`^(\d+)\.0+$`)

// set takes one cell. Of two columns for a single value, the first that is filled counts.
func (e *entry) set(field, cell string) error {
	if slices.Contains([]string{"", "-", "—", "/", "n/a", "无"}, strings.ToLower(cell)) {
		return nil
	}
	cell = exportedNumber.ReplaceAllString(cell, "$1")
	list := config.SplitList(strings.ReplaceAll(cell, "|", ";"))
	single := map[string]*string{"id": &e.ID, "name": &e.Name, "email": &e.Email, "title": &e.Title, "location": &e.Location}
	switch field {
	case "":
	case "status":
		if e.Status == "" || slices.Contains(standings[access.Deactivated], squeeze(cell)) { // deactivation in any column wins
			e.Status = cell
		}
	case "accounts":
		e.Accounts = append(e.Accounts, list...)
	case "slack", "feishu", "wecom":
		e.Accounts = append(e.Accounts, field+":"+strings.TrimPrefix(cell, field+":"))
	case "departments":
		e.Departments = append(e.Departments, list...)
	case "level":
		if last := len(e.Departments) - 1; last >= 0 {
			e.Departments[last] += "/" + cell
		} else {
			e.Departments = config.List{cell}
		}
	case "groups":
		e.Groups = append(e.Groups, list...)
	case "roles":
		e.Roles = append(e.Roles, list...)
	case "clearance":
		if e.Clearance == 0 {
			return e.Clearance.UnmarshalText([]byte(cell))
		}
	default:
		if *single[field] == "" {
			*single[field] = cell
		}
	}
	return nil
}
