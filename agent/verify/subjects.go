package verify

import (
	"slices"
	"strings"

	"deskmate/internal/text"
)

// A subject is something that rules at work are about, and that is easily taken
// for its siblings: to a similarity score, sick leave is much like annual leave.
type subject struct {
	family, name string
	spellings    string
}

func (s subject) term() string { return "§" + s.name }

// anyStaff is a sibling of the narrower kinds of worker, but a claim may always name it.
const anyStaff = "employees"

// Where one spelling holds another, as 陪产假 holds 产假, the longer comes first.
var subjects = []subject{
	{"leave", "annual leave", "annual leave,annual paid leave,vacation,pto,paid time off,年假,年休假"},
	{"leave", "sick leave", "sick,sickness,medical leave,病假"},
	{"leave", "paternity leave", "paternity,陪产假,护理假"},
	{"leave", "maternity leave", "maternity,产假"},
	{"leave", "parental leave", "parental,育儿假"},
	{"leave", "marriage leave", "marriage,wedding,婚假"},
	{"leave", "bereavement leave", "bereavement,compassionate,丧假"},
	{"leave", "personal leave", "personal leave,unpaid leave,事假,无薪假"},
	{"worker", anyStaff, "employee,staff,员工,职工"},
	{"worker", "contractors", "contractor,freelancer,外包,承包,合同工,派遣"},
	{"worker", "interns", "intern,internship,实习"},
	{"worker", "part-timers", "part-time,part time,part-timer,兼职,非全日制"},
	{"expense", "lodging", "hotel,lodging,accommodation,住宿,酒店"},
	{"expense", "meals", "meal,food,lunch,dinner,餐,伙食"},
	{"expense", "transport", "taxi,transport,transportation,交通,打车,出租车"},
	{"class", "economy class", "economy,经济舱"},
	{"class", "business class", "business class,business-class,商务舱,商务座,公务舱"},
	{"class", "first class", "first class,first-class,头等舱,一等座"},
	{"relative", "spouses", "spouse,wife,husband,配偶"},
	{"relative", "children", "child,children,kid,子女,孩子"},
	{"relative", "parents", "parent,父母"},
	{"approver", "the chief executive", "ceo,chief executive,general manager,总经理,总裁"},
	{"approver", "managers", "manager,supervisor,department head,经理,主管,上级,负责人"},
	{"approver", "directors", "director,cfo,总监,董事"},
	// These have no siblings. They tell one figure from the next, across languages too.
	{"", "other", "other,elsewhere,其他,其它,其余"},
	{"", "remaining", "remain,remaining,left,剩,还有"},
	{"", "used", "used,已用,已休,已使用"},
}

// familyWords are how a source speaks of a whole family. No such word makes a rule apply to contractors.
var familyWords = map[string][]string{"leave": {"leave", "holiday", "holidays", "time off", "days off", "假"}, "worker": nil}

func subjectsOf(folded string) []subject {
	var found []subject
	for _, s := range subjects {
		for spelling := range strings.SplitSeq(s.spellings, ",") {
			if strings.Contains(folded, spelling) && (text.Mentions(folded, spelling) || text.Mentions(folded, spelling+"s")) {
				found, folded = append(found, s), strings.ReplaceAll(folded, spelling, " ")
			}
		}
	}
	return found
}

// OtherLeave reports whether a question is about some kind of leave, and a passage
// only about other kinds. The reranker scores such a near miss as an answer.
func OtherLeave(question, passage string) bool {
	leave := func(s string) []subject {
		return slices.DeleteFunc(subjectsOf(text.Fold(s)), func(s subject) bool { return s.family != "leave" })
	}
	asked := leave(question)
	if len(asked) == 0 {
		return false
	}
	named := leave(passage)
	return len(named) > 0 && !slices.ContainsFunc(asked, func(s subject) bool { return slices.Contains(named, s) })
}
