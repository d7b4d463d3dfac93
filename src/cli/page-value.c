#include "cli/page-value.h"

#include "memory/fields.h"

#define STEP 2
#define WIDEST_KEY 24

/* Such a value starts on a line of its own, or it would soon have no room left. */
static bool is_nested(const cJSON *value)
{
	return value->child && (cJSON_IsObject(value) || value->child->child);
}

static void page_members(struct page *page, enum ink ink, size_t indent, const cJSON *object)
{
	const cJSON *member;
	size_t widest = 0;

	cJSON_ArrayForEach(member, object)
		if (!is_nested(member) && strlen(member->string) <= WIDEST_KEY)
			widest = MAX(widest, strlen(member->string));
	cJSON_ArrayForEach(member, object) {
		page_wrap(page, INK_DIM, indent, member->string);
		page_pad(page, indent);
		bool beside = !is_nested(member) && page->column <= indent + widest;
		if (!beside)
			page_end_line(page);
		page_value(page, ink, indent + (beside ? widest : 0) + STEP, member);
	}
}

void page_value(struct page *page, enum ink ink, size_t indent, const cJSON *value)
{
	const cJSON *item;

	if (!value->child) {
		g_autofree char *text = cJSON_IsNull(value) ? NULL : field_text(value);
		page_wrap(page, ink, indent, text);
		page_end_line(page);
	} else if (cJSON_IsObject(value)) {
		page_members(page, ink, indent, value);
	} else {
		cJSON_ArrayForEach(item, value) {
			page_wrap(page, INK_DIM, indent, "▸");
			page_value(page, ink, indent + STEP, item);
		}
	}
}
