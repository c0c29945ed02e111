package knowledge

import (
	"slices"
	"strings"

	"deskmate/internal/text"
	"deskmate/knowledge/access"
)

// countries lists the names of the countries that come up most, and their cities
// in English and Chinese, so that a rule for China applies to someone in 上海.
var countries = [][2]string{
	{"china,中国,中国大陆,国内,prc,cn,mainland china", "shanghai,上海,beijing,北京,shenzhen,深圳,guangzhou,广州,hangzhou,杭州,chengdu,成都"},
	{"uk,英国,united kingdom,britain,england", "london,伦敦,manchester,曼彻斯特,edinburgh,爱丁堡"},
	{"usa,美国,united states,u.s.,us", "new york,纽约,san francisco,旧金山,seattle,西雅图"},
	{"germany,德国", "berlin,柏林,munich,慕尼黑"},
	{"japan,日本", "tokyo,东京,osaka,大阪"},
	{"singapore,新加坡", ""},
	{"hong kong,香港,hk", ""},
}

// placeNames returns the names of the country or city that name is, the first of which stands for it, and its country.
func placeNames(name string) (names []string, country string) {
	for _, place := range countries {
		own := strings.Split(place[0], ",")
		if slices.Contains(own, name) {
			return own, own[0]
		}
		for city := range slices.Chunk(strings.Split(place[1], ","), 2) {
			if slices.Contains(city, name) {
				return city, own[0]
			}
		}
	}
	return []string{name}, name
}

// bare returns the one form of an applies_to entry: "location:中国" and "China" are both "china".
func bare(whom string) string {
	names, _ := placeNames(unprefixed(whom))
	return names[0]
}

func unprefixed(whom string) string { return access.Fold(whom[strings.LastIndex(whom, ":")+1:]) }

// within returns what someone in that location or department is part of.
func within(own string) (all []string) {
	for part := range strings.FieldsFuncSeq(own, func(r rune) bool { return r == '/' || r == ',' }) {
		_, country := placeNames(unprefixed(part))
		all = append(all, bare(part), country)
	}
	return append(all, bare(own))
}

// aliases returns the words by which a question may name whom, less those that are everyday English.
func aliases(whom string) []string {
	names, country := placeNames(unprefixed(whom))
	for _, place := range countries {
		if names[0] == country && strings.HasPrefix(place[0], country+",") {
			names = append(names, strings.Split(place[1], ",")...)
		}
	}
	for i, name := range names {
		if text.Term(name) == "" || name == "us" {
			names[i] = "the " + name
		}
	}
	return names
}
