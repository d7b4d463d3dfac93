#include "base/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* Machine code takes longer to make than a hook spends on a short text. */
#define JIT_AFTER_BYTES 8192

bool pattern_compile(struct pattern *pattern, GError **err)
{
	int code;
	PCRE2_SIZE offset;
	uint32_t options = strstr(pattern->source, "(*UTF)") ? PCRE2_MATCH_INVALID_UTF : 0;

	/* Or each try would first search far ahead for a character that a match must have. */
	if (g_str_has_prefix(pattern->source, "\\G"))
		options |= PCRE2_NO_START_OPTIMIZE;
	pattern->code = pcre2_compile((PCRE2_SPTR)pattern->source, PCRE2_ZERO_TERMINATED, options,
				      &code, &offset, NULL);
	if (!pattern->code) {
		PCRE2_UCHAR cause[200];
		pcre2_get_error_message(code, cause, sizeof(cause));
		return error_refuse(err, "bad pattern '%s': %s", pattern->source, cause);
	}
	pattern->scratch = pcre2_match_data_create(PATTERN_GROUPS, NULL);
	return true;
}

void pattern_clear(struct pattern *pattern)
{
	pcre2_code_free(g_steal_pointer(&pattern->code));
	pcre2_match_data_free(g_steal_pointer(&pattern->scratch));
}

bool pattern_find(struct pattern *pattern, struct slice text, size_t from, struct match *match)
{
	if (!pattern->code) {
		g_autoptr(GError) err = NULL;
		pattern_compile(pattern, &err);
		g_assert_no_error(err);
	}
	if (from > text.len)
		return false;
	if (pattern->bytes_searched < JIT_AFTER_BYTES) {
		pattern->bytes_searched += text.len - from;
		if (pattern->bytes_searched >= JIT_AFTER_BYTES)
			pcre2_jit_compile(pattern->code, PCRE2_JIT_COMPLETE);
	}
	PCRE2_SPTR subject = (PCRE2_SPTR)(text.ptr ? text.ptr : "");
	int count = pcre2_match(pattern->code, subject, text.len, from, 0, pattern->scratch, NULL);
	if (count == PCRE2_ERROR_JIT_STACKLIMIT)
		count = pcre2_match(pattern->code, subject, text.len, from, PCRE2_NO_JIT,
				    pattern->scratch, NULL);
	if (count < 0 || !match)
		return count >= 0;

	const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(pattern->scratch);
	*match = (struct match){ .start = ends[0], .end = ends[1] };
	for (size_t i = 0; i < (count ? (size_t)count : PATTERN_GROUPS); i++)
		if (ends[2 * i] != PCRE2_UNSET)
			match->group[i] = slice_cut(text, ends[2 * i], ends[2 * i + 1]);
	return true;
}
