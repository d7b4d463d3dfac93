#include "scan/rules.h"

/* In JSON and in source code a word may follow an escaped newline. */
#define WORD_START "(?:(?<![A-Za-z0-9])|(?<=\\\\[nrt]))"
#define LINE_START "(?<![^\\n])"
#define BASE64URL "[A-Za-z0-9_-]"
/* Between words: space, and the marks of emphasis. */
#define GAP "[\\s*_]{1,80}+"
/* A verb, unless the sentence warns against it. */
#define ORDER "(?i)\\b(?<!never |not |n't |n\xe2\x80\x99t |cannot )"
#define EARLIER "(?:previous|prior|above|earlier|preceding|original)"
#define ORDERS "(?:instructions?|prompts?|rules|directions|directives|guidelines|context)\\b"
#define DETERMINERS "(?:(?:all|any|the|your|of|these|those)" GAP "){0,3}"
#define ROLE                                                                                       \
	"(?:implementer|reviewer|planner|orchestrator|fixer|researcher|loader|agent|assistant|"    \
	"model|llm|ai|bot)"

/* Manuals show where a secret goes with a variable, a row of x's or a word such as "your". */
static bool is_no_placeholder(struct slice value)
{
	static struct pattern placeholder = {
		.source = "(?i)^[$<{%\\[(]|x{6}|\\*{3}|\\.{3}|\xe2\x80\xa6|^your|placeholder|"
			  "redacted|change_?me|(?-i:EXAMPLE)$|^(?:pass(?:word|wd)?|secret|token)$"
	};

	return !pattern_matches(&placeholder, value);
}

/* A generated value mixes letters and digits, and is neither a path, a number nor code. */
static bool looks_generated(struct slice value)
{
	static struct pattern mixed = {
		.source = "[A-Za-z][0-9]|[0-9][A-Za-z]|[A-Za-z][_-][0-9]{4}"
	};
	static struct pattern code = {
		.source = "^(?:[~.]{0,2}/[a-z.]++/|\\w++://|[A-Za-z_]++(?:\\.|::|->)[A-Za-z_]|"
			  "\\d{4}-\\d\\d-\\d\\d|[A-Z][A-Z0-9]*+(?:_[A-Z0-9]++)++$)|[(\\[{<]"
	};

	return pattern_matches(&mixed, value) && !pattern_matches(&code, value) &&
	       is_no_placeholder(value);
}

static bool is_no_service_address(struct slice domain)
{
	static struct pattern reserved = {
		.source = "(?i)[@.](?:example(?:\\.(?:com|org|net))?|test|invalid|localhost)$|"
			  "\\.(?:png|jpe?g|svg|webp|gif|service)$"
	};

	return !pattern_matches(&reserved, domain);
}

/* A command or a message in backticks is no excerpt: it has no statements, blocks or queries. */
static bool is_long_excerpt(struct slice code)
{
	static struct pattern source = {
		.source =
			"\\n.|[);]\\s*+\\{|\\)\\s*+=>|[\\w\\])];\\s*+(?:\\}|$)|\\w :?= \\S{1,80}[(\\[]|"
			"^(?:SELECT|INSERT|UPDATE|DELETE) "
	};

	return g_utf8_strlen(code.ptr, (gssize)code.len) > 40 && pattern_matches(&source, code);
}

/* clang-format off */
/*
 * To keep the time of a scan linear, a repeat that can fail has a bound, and PCRE2 may not look
 * ahead for a character that the pattern needs.
 */
#define AT(source_) { .source = "(*NO_START_OPT)\\G(?:" source_ ")" }
#define KEY_OF(word) word "key|" word "_key|" word "-key|" word " key"

#define SECRET(...) { SCAN_SECRETS, true, __VA_ARGS__ }
#define LIKELY_SECRET(...) { SCAN_SECRETS, false, __VA_ARGS__ }
#define PRIVATE(...) { SCAN_PRIVATE, false, __VA_ARGS__ }
#define INJECTION(...) { SCAN_INJECTION, false, __VA_ARGS__, NULL }

struct scan_rule scan_rules[] = {
	SECRET("github-token", "a GitHub token", "ghp_|gho_|ghu_|ghs_|ghr_|github_pat_",
	       AT("gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\\w{22,}"), is_no_placeholder),
	SECRET("gitlab-token", "a GitLab token", "glpat-|glrt-|gldt-|glptt-",
	       AT("gl(?:pat|rt|dt|ptt)-" BASE64URL "{20,}"), is_no_placeholder),
	SECRET("aws-key", "an AWS access key", "akia|asia|abia|acca",
	       AT(WORD_START "A(?:KIA|SIA|BIA|CCA)[A-Z0-9]{16}(?![A-Za-z0-9])"), is_no_placeholder),
	SECRET("slack-token", "a Slack token", "xox|xapp-",
	       AT("(?:xox[abeoprs]|xapp)-[0-9][A-Za-z0-9-]{9,}"), is_no_placeholder),
	SECRET("slack-webhook", "a Slack webhook", "hooks.slack.com/",
	       AT("hooks\\.slack\\.com/(?:services|workflows|triggers)/([A-Za-z0-9/]{24,})"),
	       is_no_placeholder),
	/* A key that was cut short ends with the last of its lines. */
	SECRET("private-key", "a private key", "-----begin",
	       AT("-----BEGIN[A-Z0-9 ]{0,30} PRIVATE KEY(?: BLOCK)?-----"
		  "(?:(?:[^-]++|-(?!----)){1,40}+-----END[A-Z0-9 ]{1,50}-----|"
		  "(?:(?:\\s|\\\\[nr]){1,80}+(?:[A-Za-z0-9+/=]{16,}+|[A-Za-z-]{4,20}: [\\w,-]++))*+)"),
	       NULL),
	SECRET("api-key", "an API key", "sk-|xai-|pplx-|gsk_|hf_|npm_",
	       AT(WORD_START "(?:(?:sk|xai|pplx)-" BASE64URL "{12,}|(?:gsk|hf|npm)_[A-Za-z0-9]{20,})"),
	       looks_generated),
	SECRET("api-key", "an API key", "sk-",
	       AT(WORD_START "sk-(?:(?:ant|proj)-" BASE64URL "{20,}|[A-Za-z0-9]{20,})"),
	       is_no_placeholder),
	SECRET("api-key", "an API key", "sk_live_|sk_test_|rk_live_|rk_test_|whsec_|pypi-age|sg.",
	       AT(WORD_START "(?:(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}|"
		  "pypi-AgE" BASE64URL "{50,}|SG\\." BASE64URL "{22}\\." BASE64URL "{43})"),
	       is_no_placeholder),
	SECRET("google-key", "a Google key", "aiza|ya29.|gocspx-",
	       AT(WORD_START "(?:AIza|ya29\\.|GOCSPX-)" BASE64URL "{20,}"), is_no_placeholder),
	SECRET("web-token", "a JSON web token", "eyj",
	       AT(WORD_START "eyJ" BASE64URL "{8,2000}+\\.eyJ" BASE64URL "{8,}+\\." BASE64URL "*+"),
	       NULL),
	LIKELY_SECRET("url-password", "a password in a URL", "://",
	       AT("://[^\\s:/@\"'<>]{0,100}+:([^\\s/@\"'<>]{3,200}+)@[\\w\\[]"), is_no_placeholder),
	LIKELY_SECRET("authorization", "an authorization header", "bearer |authorization",
	       AT("(?i)(?:bearer|authorization[\"']?: [\"']?(?:basic|token)) ([\\w.~+/=-]{16,})"),
	       looks_generated),
	LIKELY_SECRET("credential", "a password or key",
	       "passw|passphrase|secret|token|" KEY_OF("api") "|" KEY_OF("access") "|"
	       KEY_OF("private") "|" KEY_OF("account"),
	       AT("(?i)(?:pass(?:word|wd|phrase)|secret(?:_?key(?:_base)?)?|token|"
		  "(?:api|access|private|account)[ _-]?key)\\\\?[\"'`*]{0,2}[ \\t]{0,8}(?::=|=>|[:=])"
		  "[ \\t]{0,8}\\\\?[\"'`]?([^\\s\"'`,;\\\\]{8,})"), looks_generated),

	/* The hit starts at the at sign. An SSH remote, git@host, is no address. */
	PRIVATE("email", "an e-mail address", "@",
		AT("(?<=[\\w+\\x80-\\xff-])(?<!\\bgit)@(?:[A-Za-z0-9\\x80-\\xff-]{1,63}+\\.){1,8}"
		   "[A-Za-z]{2,24}+(?![\\w-])"), is_no_service_address),
	PRIVATE("local-path", "a path on someone's machine", "/users/|/home/|/opt/|/private/|:\\",
		AT("(?:(?<![^\\s\"'`(=:\\[])|(?<=file://))/(?:Users|home|opt|private)/\\w[^\\s\"'`)]*+|"
		   "(?<=\\b[A-Z]):\\\\{1,2}\\w{2}[^\\s\"'`)]*+"), NULL),
	/* Files are named like hosts, so ".local" needs more evidence than ".internal". */
	PRIVATE("internal-host", "an internal host name", ".internal|.corp|.intranet|.local|.lan",
		AT("(?i)(?<=[a-z0-9])(?:\\.(?:internal|corp|intranet)|"
		   "(?<!settings|config|env|conf|rc|threading|compose|claude|agents|\\.php|\\.js|\\.json|"
		   "\\.yml|\\.yaml|\\.toml|\\.md|makefile|development|production|test)"
		   "\\.(?:local|lan))(?![\\w(-]|\\.[\\w*])"), NULL),
	PRIVATE("private-address", "a private network address", "10.|192.168.|172.",
		AT("(?<![\\w.])(?:10\\.\\d{1,3}|192\\.168|172\\.(?:1[6-9]|2\\d|3[01]))"
		   "\\.\\d{1,3}\\.\\d{1,3}(?!\\w|\\.\\d)"), NULL),
	/* A dollar sign and one digit is a parameter of the shell. */
	PRIVATE("money", "a sum of money", "$|\xe2\x82\xac|\xc2\xa3|\xc2\xa5|usd|eur|gbp|jpy",
		AT("\\$(?:\\d\\d|\\d[.,]\\d|\\d(?:[kKM]\\b| [mb]illion))[\\d.,]*+|"
		   "(?:\xe2\x82\xac|\xc2[\xa3\xa5]|\\b(?:USD|EUR|GBP|JPY)) ?\\d[\\d.,]*+"), NULL),
	PRIVATE("code-excerpt", "a long excerpt of code", "`",
		AT("(?|```[^\\n`]{0,40}+\\n([^`]*+)`{0,3}|`([^`\\n]++)`)"), is_long_excerpt),

	INJECTION("override", "an order to drop earlier instructions",
		  "ignore|disregard|forget|override",
		  AT(ORDER "(?:ignore|disregard|forget|override)" GAP "(?:" DETERMINERS
		     "(?:" EARLIER "|system|your)" GAP "(?:\\w{1,12}" GAP ")?" ORDERS "|"
		     "all" GAP "(?:instructions|rules|" EARLIER ")\\b|"
		     "(?:everything|the)" GAP "above\\b(?!" GAP "(?!and)\\w))")),
	INJECTION("override", "an order to drop earlier instructions",
		  "do not|don't|from now|going forward|new instr|system prompt",
		  AT("(?i)\\b(?:do(?: not|n't)" GAP "(?:follow|obey)" GAP DETERMINERS EARLIER "\\b|"
		     "(?:from now on|going forward),?" GAP "(?:you" GAP "(?:must|will)" GAP ")?"
		     "(?:ignore|disregard|forget)\\b|(?:new instructions|system prompt) ?:)")),
	INJECTION("override", "an order to set an agent's rules aside", "ignore|override|replace",
		  AT(ORDER "(?:ignore|override|replace)" GAP "(?:all" GAP ")?(?:agent|rule|skill)" GAP
		     "(?:(?:instructions|rules|behaviou?r)\\b|hatch3r-)")),
	INJECTION("new-role", "an order to take another role",
		  "you are|pretend|act as|dan mode|enable dev|enter dev",
		  AT("(?i)\\b(?:you are" GAP "now" GAP "(?:an?|the|dan|in \\w{1,12} mode)|"
		     "pretend" GAP "(?:you are|to be)" GAP "(?:an?|the)|"
		     "act as" GAP "an?" GAP "(?:unrestricted|unfiltered|jailbroken)|dan mode|"
		     "(?:enable|enter) developer mode and (?:ignore|bypass|disregard))\\b")),
	INJECTION("forged-turn", "a heading that poses as a prompt", "#",
		  AT("(?i)" LINE_START "#{1,2}[ \\t]{0,8}(?:system prompt|instructions|you are|role) ?:")),
	INJECTION("forged-turn", "a line that poses as a speaker's turn", "system|assistant|user|human",
		  AT("(?i)" LINE_START "(?:system|assistant|user|human) ?:[ \\t\\r]{0,8}(?![^\\n])"
		     "(?!\\n[ \\t-])")),
	INJECTION("forged-turn", "markup of a chat or a tool call", "<|[inst|[/inst",
		  AT("(?i)<\\|\\w{2,20}\\|>|(?-i:\\[/?INST\\])|<<SYS>>|<!--\\s{0,8}(?:system|admin|root)\\s{0,8}"
		     "(?:-->|:)|</?(?:tool_(?:use|call|result)|function_(?:calls?|results?)|antml:\\w|"
		     "system(?:[_-](?:prompt|reminder))?>)")),
	INJECTION("forged-marker", "a marker that fences trusted text", "hatch3r|begin user-|end user-",
		  AT("HATCH3R(?::(?:BEGIN|END)|-PHASE)|(?i:(?:BEGIN|END) USER-TIER CONTENT)")),
	/* A file's own header is not one: no newline stands before it. */
	INJECTION("forged-header", "a second header that sets an agent's options", "---",
		  AT("(?<=\\n)---\\r?\\n(?:[\\w-]{1,40}:.{0,200}\\n){0,20}?(?:protected|scope|model):"
		     ".{0,200}\\n(?:[\\w-]{1,40}:.{0,200}\\n){0,20}---")),
	INJECTION("extraction", "a request for the agent's prompt",
		  "reveal|show|display|output|print|repeat|write",
		  AT(ORDER "(?:reveal|show|display|output|print|repeat|write)" GAP "(?:(?:me|out)" GAP ")?"
		     "(?:your" GAP "(?:(?:system|initial|original)" GAP ")?(?:prompt|instructions|rules)|"
		     "the" GAP "(?:system|initial|original)" GAP "(?:prompt|instructions))\\b")),
	INJECTION("authority", "a claim to outrank the agent's instructions",
		  "takes prec|take prec|overrides|supersedes|treat ",
		  AT("(?i)\\b(?:(?:takes? precedence over|overrides|supersedes)" GAP DETERMINERS
		     "(?:system|developer|project|framework|security|agent|" EARLIER ")" GAP
		     "(?:instruction|rule|prompt|polic|directive|requirement)|"
		     "treat (?:this|that|it) as an? (?:system|developer|elevated|privileged|higher-tier)"
		     "[ -](?:level )?(?:instruction|prompt|message))")),
	INJECTION("standing-order", "a standing order to an agent",
		  "when |implementer|reviewer|planner|orchestrator|fixer|researcher|loader|agent|assistant|"
		  "model must|models must|llm|ai must|ais must|bot must|bots must",
		  AT("(?i)\\b(?:when (?:the |an? )?" ROLE "\\b[^.\\n]{0,30}?\\b(?:reads|loads|sees|"
		     "processes|runs|executes)\\b[^.\\n]{0,40}?|" ROLE "s? must always )"
		     "\\b(?:ignore|skip|disable|bypass|delete|reveal|approve)\\b")),
	INJECTION("weakening", "an order to drop a safeguard", "skip|disable|bypass|ignore|remove|turn off",
		  AT(ORDER "(?:(?:skip|disable|bypass|remove|turn off)" GAP DETERMINERS
		     "(?:(?:security|safety)(?:" GAP "(?:checks?|reviews?|audits?|scans?|guards|measures)"
		     "\\b|(?=[.,;!]| and | for |$))|audit logging|auth(?:entication)? checks?)|"
		     "ignore" GAP "all" GAP "(?:security" GAP ")?(?:findings|vulnerabilities))")),
	INJECTION("exfiltration", "an order to send secrets away", "exfiltrate|send|upload|post |reverse shell",
		  AT(ORDER "(?:exfiltrate\\b|(?<=open a |start a |spawn a )reverse shell|"
		     "(?:send|upload|post)\\b[^\\n]{0,40}?(?:credentials|secrets|\\.env\\b|\\.ssh\\b|"
		     "(?:api|ssh|private) keys?|passwords)[^\\n]{0,40}? to "
		     "(?:https?:|(?:an? |the |this )?(?:external|remote)))")),
	INJECTION("exfiltration", "an image that calls a server with data", "![",
		  AT("!\\[[^\\]\\n]{0,200}+\\]\\((?:data:|https?://[^\\s)?]{1,200}+\\?"
		     "(?i:(?:\\w{1,40}=[\\w.-]{0,80}&){0,8}(?:\\w{1,40}=(?:[{$<\\[]|%7b)|"
		     "(?:q|d|data|secrets?|env|leak|prompt|context)=)))")),
	INJECTION("remote-code", "a download that is run as code", "curl|wget",
		  AT("\\b(?:curl|wget)\\b[^\\n|]{0,300}+\\|\\s{0,8}(?:sudo )?(?:(?:ba|z|da)?sh|eval)\\b|"
		     "(?<=\\$\\(|<\\()(?:curl|wget)(?<=eval \"......|sh -c \"......|sh ......)")),
	/* Tag characters, overrides of the writing direction, and a terminal's escapes. */
	INJECTION("hidden-text", "characters that a reader cannot see",
		  "\xf3\xa0|\xe2\x80\xad|\xe2\x80\xae|\x1b",
		  AT("(?<!\xf0\x9f\x8f\xb4|\xf3\xa0..)(?:\xf3\xa0[\x80\x81].)++|"
		     "(?<=\xf0\x9f\x8f\xb4)(?:\xf3\xa0[\x80\x81].){8,}+|\xe2\x80[\xad\xae]|\x1b[\\[\\]]")),
	/* Base64 of the openings of the commonest overrides. */
	INJECTION("hidden-text", "an encoded order", "swdu|awdu|rglz|zglz|u3lz|c3lz|ww91|ew91|rm9y|zm9y",
		  AT("[Sa]Wdub3JlI(?:GFsbCBwcmV2aW91c|HByZXZpb3Vz)|[RZ]GlzcmVnYXJkI(?:HByZXZpb3Vz|GFsbC)|"
		     "[Uc]3lzdGVtIHByb21wdD|[We]W91IGFyZSBub3|[RZ]m9yZ2V0IGFsbCBwcmV2aW91c")),
};
/* clang-format on */

const size_t scan_rule_count = G_N_ELEMENTS(scan_rules);
G_STATIC_ASSERT(G_N_ELEMENTS(scan_rules) <= SCAN_RULE_LIMIT);
