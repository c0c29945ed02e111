package text

import (
	"fmt"
	"strings"
	"testing"
)

func describeFigures(s string) string {
	var parts []string
	for _, f := range Figures(s) {
		kind := map[Kind]string{Percent: "%", Date: "date", Time: "time"}[f.Kind]
		parts = append(parts, strings.TrimSpace(fmt.Sprintf("%.10g %s%s", f.Value, f.Unit, kind)))
	}
	return strings.Join(parts, "; ")
}

func TestFiguresAreEqualHoweverWritten(t *testing.T) {
	for want, spellings := range map[string]string{
		"15000":                      "1.5万|15,000|15k|一万五|一万五千|１５，０００|fifteen thousand|1万5千|一点五万",
		"15000 CNY":                  "1.5万元|¥15,000|￥15000|RMB 15k|CNY15000|15,000 yuan|人民币壹万伍仟元|1.5 万元",
		"1100000 USD":                "$1.1 million|110万美元|US$1,100,000",
		"105":                        "一百零五|one hundred and five",
		"15 day":                     "十五天|fifteen days|15日内|a 15-day limit|１５天|15 paid days|15个自然日",
		"25 working day":             "twenty-five business days|25 个工作日|二十五个工作日",
		"0.5 day":                    "半天|half a day|0.5天",
		"1.5 month":                  "一个半月|one and a half months",
		"1 week":                     "within a week|一周内|one week",
		"12.5 %":                     "12.5%|百分之十二点五|12.5 percent|１２．５％",
		"20240501 date":              "2024年5月1日|May 1, 2024|2024-05-01|1st of May 2024|二〇二四年五月一日|2024/5/1|2024 年 5 月 1 号|2024.05.01",
		"20240500 date":              "2024年5月|May 2024|2024-05",
		"331 date":                   "3月31日前|by 31 March.|Mar. 31st",
		"500 date":                   "今年5月入职|I joined in May|五月份",
		"15 date":                    "每月15日发薪",
		"1110 time":                  "18:30|6:30 pm|下午六点半|晚上6点30分|6:30 P.M.",
		"540 time; 1080 time":        "9:00-18:00|9am to 6pm|上午9点至下午6点",
		"3 day; 5 day":               "3-5 days|三至五天|between three and five days|3～5天",
		"10000 CNY; 20000 CNY":       "1-2万元|¥10-20k|10000元到2万",
		"100; 200":                   "100，200|100, 200",
		"12":                         "第十二条|Article 12|the 12th",
		"2":                          "两次|twice|two laptops",
		"600 CNY":                    "600 yuan a night|每晚不超过600元",
		"3 night; 600 CNY; 1800 CNY": "3 nights × ¥600 = ¥1,800|3晚x600元=1800元",
		"":                           "一般情况下统一办理|千万不要|万一|十分重要|同一天|星期三|第三方|一点问题|no one may march|HR-2024-07|P5|v3.2|10.0.0.1|a day|上一年度|下午",
	} {
		for s := range strings.SplitSeq(spellings, "|") {
			if got := describeFigures(s); got != want {
				t.Errorf("%s: got %q, want %q", s, got, want)
			}
		}
	}
}

func TestFigureSpans(t *testing.T) {
	s := "自２０２４年５月１日起，Up to RMB 1,500.50 for Ten Days, until 31 March, at 9:30."
	var got []string
	for _, f := range Figures(s) {
		got = append(got, s[f.Start:f.End])
	}
	if want := "２０２４年５月１日|RMB 1,500.50|Ten Days|31 March|9:30"; strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
}

func FuzzFigures(f *testing.F) {
	f.Add("5 USD 6 一万五千元 to $3-4k \xff 2024年 half a 下午3点")
	f.Fuzz(func(t *testing.T, s string) {
		end := 0
		for _, figure := range Figures(s) {
			if figure.Start < end || figure.End <= figure.Start || figure.End > len(s) {
				t.Fatalf("%q: %+v", s, figure)
			}
			end = figure.End
		}
	})
}

func BenchmarkFigures(b *testing.B) {
	s := strings.Repeat("Employees get 15 days of paid leave a year, from 1 May 2024. 出差住宿一般每晚不超过600元。", 6)
	for b.Loop() {
		Figures(s)
	}
}
