package agent

import (
	"regexp"
	"slices"
	"strings"

	"deskmate/internal/text"
	"deskmate/knowledge"
)

var (
	namedYear    = regexp.MustCompile(`(?:^|[^\d.-])((?:19|20)\d\d)(?: ?年?度? ?(?:版|的|[\p{Han}]{0,6}(?:制度|政策|办法|规定|标准|手册|报告))|年(?:[^\d一二三四五六七八九十]|$)|(?:'s)?(?: [a-z]+){0,2} (?:edition|version|policy|handbook|rules|report|rates?|limits?))|\b(?:in|for|of) ((?:19|20)\d\d)\b`)
	ownDate      = regexp.MustCompile(`join|hired|started|born|since|入职|出生|毕业|以来|以后|之后`)
	namedVersion = regexp.MustCompile(`(?:^|[^a-z])(?:v|version |ver\.? ?|release |版本 ?)(\d{1,3}(?:\.\d+)*)|(\d{1,2}(?:\.\d+)+) ?版|第(\d+)版`)
	oldEdition   = regexp.MustCompile(`\b(?:old|older|previous|earlier|former|superseded)(?: [a-z]+){0,2} (?:edition|version|policy|handbook|rules)|[旧老](?:版|的?\p{Han}{0,4}(?:制度|政策|办法|规定))|上一?个?版|以前的\p{Han}{0,4}(?:制度|政策|办法|规定|版本)`)
	newEdition   = regexp.MustCompile(`\b(?:now|today|current|new|latest)\b|现在|目前|现行|新版|最新`)
)

// kinds pair the way that a question points at a type of document with the way that such documents are named.
var kinds = [][2]*regexp.Regexp{
	kindOf(`minutes|meeting notes`, `会议纪要|会议记录|纪要`), kindOf(`faq`, `常见问题`), kindOf(`handbook|manual`, `手册`),
	kindOf(`api (?:docs?|reference|documentation)`, `接口文档`), kindOf(`contract|agreement`, `合同文本|协议书`), kindOf(`announcement|notice`, `公告|通知`),
}

func kindOf(english, chinese string) [2]*regexp.Regexp {
	return [2]*regexp.Regexp{
		regexp.MustCompile(`\b(?:in|from|per|according to|does|do) the (?:[a-z]+ ){0,2}(?:` + english + `)\b|(?:` + chinese + `|` + english + `) ?[里中上]|(?:根据|按照)\p{Han}{0,6}(?:` + chinese + `)`),
		regexp.MustCompile(english + `|` + chinese),
	}
}

// filterOf returns the editions and the type of document that a question names.
// A named clause needs nothing here: the index knows clauses by their numbers.
func filterOf(question string) (f knowledge.Filter) {
	question = text.Fold(question)
	for _, m := range namedYear.FindAllStringSubmatch(question, -1) {
		if !ownDate.MatchString(question) || strings.ContainsAny(m[0], "版") {
			f.Editions = append(f.Editions, m[1]+m[2])
		}
	}
	for _, m := range namedVersion.FindAllStringSubmatch(question, -1) {
		f.Editions = append(f.Editions, m[1]+m[2]+m[3])
	}
	if f.Editions == nil && oldEdition.MatchString(question) {
		f.Editions = []string{knowledge.Previous}
	}
	if f.Editions != nil && newEdition.MatchString(question) {
		f.Editions = append(f.Editions, knowledge.Present)
	}
	for _, kind := range kinds {
		if kind[0].MatchString(question) {
			f.Kind = kind[1]
		}
	}
	return f
}

var (
	asksTime   = regexp.MustCompile(`\b(?:when|deadline|due|how (?:long|soon|early|often|many (?:days|weeks|months|years|hours)))\b|多久|多长时间|几天|多少天|几个?[月年]|多少年|什么时候|何时|截止|期限|几点|哪一?[天年]`)
	asksAmount = regexp.MustCompile(`\b(?:how (?:much|many)|limit|maximum|minimum|cap|price|cost|fee|rate|allowance|budget)\b|多少|上限|限额|额度|金额|比例|价格`)
)

// wantedFigure returns a test for text that holds the sort of figure that a question asks for, or nil.
func wantedFigure(question string) func(string) bool {
	var wanted []text.Kind
	switch question = text.Fold(question); {
	case asksTime.MatchString(question):
		wanted = []text.Kind{text.Duration, text.Date, text.Time}
	case asksAmount.MatchString(question):
		wanted = []text.Kind{text.Amount, text.Percent, text.Number, text.Duration}
	default:
		return nil
	}
	return func(s string) bool {
		return slices.ContainsFunc(text.Figures(s), func(f text.Figure) bool { return slices.Contains(wanted, f.Kind) })
	}
}

var comparisons = []*regexp.Regexp{
	regexp.MustCompile(`differences? between (.+?) and (.+?)[?. ]*$`),
	regexp.MustCompile(`^(?:please |can you )?compare (.+?) (?:and|with|to) (.+?)[?. ]*$`),
	regexp.MustCompile(`^how (?:does|do|is|are) (.+?) (?:differ from|different from|compare (?:to|with)) (.+?)[?. ]*$`),
	regexp.MustCompile(`^(?:how (?:does|do) )(.+?) and (.+?) (?:differ|compare)[?. ]*$`),
	regexp.MustCompile(`^(.+?) (?:vs\.?|versus) (.+?)[?. ]*$`),
	regexp.MustCompile(`^(?:请问)?(.+?)[和与跟](.+?)(?:之间)?(?:的|有什么|有何|有啥|有哪些)(?:区别|不同|差别|差异)`),
	regexp.MustCompile(`^(?:请|帮我)?(?:对比|比较)(?:一下)?(.+?)[和与跟](.+?)[?。]*$`),
	regexp.MustCompile(`^(.+?)[和与跟](.+?)(?:分别|各)(?:是|有|为)?多少`),
}

// parts returns the two things that a question compares, or nil. What follows the
// second belongs to both: 北京和上海的住宿标准 compares two 住宿标准.
func parts(question string) []string {
	for _, pattern := range comparisons {
		m := pattern.FindStringSubmatch(text.Fold(question))
		if m == nil {
			continue
		}
		first, second := m[1], m[2]
		if _, shared, ok := strings.Cut(second, "的"); ok && !strings.Contains(first, "的") {
			first += "的" + shared
		} else if a, b := strings.Fields(strings.TrimPrefix(first, "the ")), strings.Fields(strings.TrimPrefix(second, "the ")); len(a) == 1 && len(b) > 1 {
			first += " " + strings.Join(b[1:], " ")
		} else if len(b) == 1 && len(a) > 1 {
			second = strings.Join(a[:len(a)-1], " ") + " " + second
		}
		return []string{first, second}
	}
	return nil
}

var (
	asksFile = regexp.MustCompile(`\b(?:where(?:'s| is| are| (?:can|do) i (?:find|get|download))|link (?:to|for)|send me|give me|show me|i need|looking for|download)\b.*\b(?:template|form|file|document|doc|sheet|spreadsheet|slides|deck|handbook|manual|policy|checklist)s?\b|` +
		`(?:模板|模版|表格|表单|申请表|申请单|报销单|文件|文档|手册|制度|清单).{0,4}(?:在哪|哪里|哪儿|发我|发给我|发一下|链接|下载)|(?:哪里|哪儿|发我|给我|下载).{0,16}(?:模板|模版|表格|表单|申请表|申请单|文件|文档|手册)`)
	fileWords = regexp.MustCompile(`\b(?:where|find|get|download|link|send|give|show|need|looking|please|file|document|doc|mentioned|earlier)\b|请问|在?哪[里儿]?|可以|能|找到?|发给?我|给我|发一下|一份|链接|下载|文件|文档|刚才|提到|那个|这个|[的有吗呢我]`)
	isForm    = regexp.MustCompile(`template|form\b|checklist|模板|模版|[表单]$`)
	// leansBack marks a question that cannot be understood without what came before.
	leansBack = regexp.MustCompile(`^(?:and|but|what about|how about|what if|also|then)\b|\b(?:it|that|this|those|these|they|them|same|mentioned|above)\b|^那|^还有|呢[?]*$|这个|那个|这些|这种|它|上面|刚才|上述`)
)
