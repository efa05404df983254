"""The bash lexer, the parser and brace expansion, held to bash's grammar. No command here is ever executed."""

import pytest

from agent_hooks.analysis.bash import syntax
from agent_hooks.analysis.bash.braces import expand_braces
from agent_hooks.analysis.bash.parser import parse
from agent_hooks.analysis.budget import Budget


def tree(text):
    return parse(text, Budget())


def shape(node):
    """The tree as text: a simple command is `[its words]`, and any other node `kind(its children)`."""
    if isinstance(node, syntax.Command):
        assignments = [f"set:{spelled(word)}" for word in node.assignments]
        return f"[{' '.join([*assignments, *map(spelled, node.words), *map(redirection, node.redirects)])}]"
    kind, children = {
        syntax.Series: lambda: ("series", node.steps),
        syntax.Pipeline: lambda: ("pipe", node.stages),
        syntax.Negated: lambda: ("not", [node.body]),
        syntax.Chain: lambda: ("chain", [node.first, *node.links]),
        syntax.Link: lambda: ("and" if node.after_success else "or", [node.command]),
        syntax.Choice: lambda: ("choice", [node.condition, *node.branches]),
        syntax.Subshell: lambda: ("background" if node.in_background else "subshell", [node.body]),
        syntax.Redirected: lambda: ("redirected", [node.body, *map(redirection, node.redirects)]),
        syntax.ForLoop: lambda: ("for", [node.name, *map(spelled, node.words), node.body]),
        syntax.WhileLoop: lambda: ("while", [node.condition, node.body]),
        syntax.Function: lambda: ("function", [node.name, node.body]),
        syntax.Test: lambda: ("test", map(spelled, node.words)),
    }[type(node)]()
    return f"{kind}({' '.join(child if isinstance(child, str) else shape(child) for child in children)})"


def redirection(redirect):
    return f"{redirect.descriptor}{redirect.operator}:{spelled(redirect.target)}"


def spelled(word):
    """Quoted text stands in «», however it was quoted."""
    return "".join(map(spelled_part, word)).replace("»«", "")


def spelled_part(part):
    if isinstance(part, str):
        return part
    if isinstance(part, syntax.Quoted):
        return f"«{part.text}»"
    if isinstance(part, syntax.Array):
        return f"({' '.join(map(spelled, part.items))})"
    if isinstance(part, syntax.Opaque):
        return f"opaque({spelled([inner for inner in part.inner if isinstance(inner, syntax.Substitution)])})"
    if isinstance(part, syntax.Parameter):
        text = f"${{{part.name}{part.operator}{spelled(part.operand)}}}"
    elif isinstance(part.body, str):
        text = f"`{part.body}`"
    else:
        text = f"{part.opener}({shape(part.body)})"
    return f"«{text}»" if part.quoted else text


def without_quotes(word):
    return "".join(part if isinstance(part, str) else part.text for part in word)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a  b\tc", ["a", "b", "c"]),
        ("'a b' \"c d\"", ["a b", "c d"]),
        ("a'b'\"c\"d", ["abcd"]),
        ("'' \"\" $''", ["", "", ""]),
        (r"a\ b \; \| \& \( \> \#", ["a b", ";", "|", "&", "(", ">", "#"]),
        ("'; | & ( ) < > #' \"; | & ( ) < > #\"", ["; | & ( ) < > #"] * 2),
        (r"'$a `b` \n \'", ["$a `b` \\n \\"]),
        (r"'it'\''s'", ["it's"]),
        ('"it\'s" \'a "b"\'', ["it's", 'a "b"']),
        (r'"\$ \` \" \\"', ['$ ` " \\']),
        (r'"\n \a \'"', [r"\n \a \'"]),
        (r"\n\$a", ["n$a"]),
        ("'a\nb' \"c\nd\"", ["a\nb", "c\nd"]),
        ("a\\\nb \\\n c", ["ab", "c"]),
        ('"a\\\nb"', ["ab"]),
        ("'a\\\nb'", ["a\\\nb"]),
        ("a\\", ["a\\"]),
        ('$"a b"', ["a b"]),
        ("\"$'a'\"", ["$'a'"]),
        ('$ a$ "$" "a$ b" $/', ["$", "a$", "$", "a$ b", "$/"]),
        ("a#b ''#c # d 'e", ["a#b", "#c"]),
        ("a\rb c\u00a0d é", ["a\rb", "c\u00a0d", "é"]),
        (r"$'a\nb\t\\\'\"'", ["a\nb\t\\'\""]),
        (r"$'\x72\155\u00e9'", ["rmé"]),
        (r"$'\x411 \1011'", ["A1 A1"]),
        (r"$'\a\b\e\f\r\v'", ["\a\b\x1b\f\r\v"]),
        (r"$'\q $a'", [r"\q $a"]),
    ],
)
def test_quoting_decides_where_words_end_and_what_they_hold(text, words):
    assert [without_quotes(word) for word in tree(f"echo {text}").words[1:]] == words


@pytest.mark.parametrize(
    ("text", "word"),
    [
        (r"*'*'?\?", "*«*»?«?»"),
        ("$a", "${a}"),
        ('"$a"', "«${a}»"),
        ("$a_1-b.$c/d", "${a_1}-b.${c}/d"),
        ("${a}b", "${a}b"),
        ("$12", "${1}2"),
        ("${12}", "${12}"),
        ("$@$*$#$?$-$$$!$0", "${@}${*}${#}${?}${-}${$}${!}${0}"),
        ('"${a[@]}"', "«${a[@]}»"),
        ("$a[0]", "${a}[0]"),
        ("${a:-b c;d}", "${a:-b c;d}"),
        ("${a:-${b:-$c}}", "${a:-${b:-${c}}}"),
        ("${a:-'}'}", "${a:-«}»}"),
        (r"${a:-\}}", "${a:-«}»}"),
        ('"${a:-"b c"}"', "«${a:-«b c»}»"),
        ("${a:-$(b)}", "${a:-$([b])}"),
        ("${#a}", "opaque()"),
        ("${!a}", "opaque()"),
        ("${a^^}", "opaque()"),
        ("${a:1:$(b)}", "opaque($([b]))"),
        ("${a[$(b)]}", "opaque($([b]))"),
    ],
)
def test_parameters(text, word):
    assert shape(tree(f"echo {text}")) == f"[echo {word}]"


@pytest.mark.parametrize("operator", ":- - := = :+ + :? ? # ## % %% / //".split())
def test_a_parameter_keeps_its_operator_apart_from_its_operand(operator):
    [[parameter]] = tree(f"${{name{operator}word}}").words
    assert (parameter.name, parameter.operator, parameter.operand) == ("name", operator, ["word"])


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("$(a b)", "$([a b])"),
        ("x$(a)y", "x$([a])y"),
        ("$()", "$(series())"),
        ('"$(a "b c")"', "«$([a «b c»])»"),
        ("$(a $(b $(c)))", "$([a $([b $([c])])])"),
        ("$(a; b | c)", "$(series([a] pipe([b] [c])))"),
        ("$(a ')' \\))", "$([a «)» «)»])"),
        ("$(a # )\n)", "$([a])"),
        ("$(case x in y) a;; esac)", "$(choice(test(x y) [a] series()))"),
        ("$(<file)", "$([<:file])"),
        ("'$(a)'", "«$(a)»"),
        (r'"\$(a)"', "«$(a)»"),
        ("\"'$(a)'\"", "«'$([a])'»"),
        ("`a b`", "`a b`"),
        ('"`a`"', "«`a`»"),
        (r"`a \`b\` \$c \\ \d`", r"`a `b` $c \ \d`"),
        (r'"`a \"b c\"`"', '«`a "b c"`»'),
        ("<(a) >(b)", "«<([a])» «>([b])»"),
        ("--file=<(a)", "--file=«<([a])»"),
        ('"<(a)"', "«<(a)»"),
        ("$((1 + (2 << 3)))", "opaque()"),
        ("$(($(a) + `b`))", "opaque($([a])`b`)"),
        ("$[1 + $(a)]", "opaque($([a]))"),
        ("$( (a) )", "$(subshell([a]))"),
        ("$((a); (b))", "$(series(subshell([a]) subshell([b])))"),
        ("x!(a|$(b))y", "xopaque($([b]))y"),
    ],
)
def test_substitutions(text, word):
    assert shape(tree(f"echo {text}")) == f"[echo {word}]"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a=1", "[set:a=1]"),
        ("a= b+=2 c d=3", "[set:a= set:b+=2 c d=3]"),
        ("a='b c' d", "[set:a=«b c» d]"),
        ("a=$(b c)", "[set:a=$([b c])]"),
        ("a[1]=b c[$i]=d", "[set:a[1]=b set:c[${i}]=d]"),
        ("a[1]+=b c", "[set:a[1]+=b c]"),
        ("a=(b 'c d' $(e))", "[set:a=(b «c d» $([e]))]"),
        ("a+=(\n b # note\n c\n)", "[set:a+=(b c)]"),
        ("a=()", "[set:a=()]"),
        ("declare -a a=(b c)", "[declare -a a=(b c)]"),
        (">f a=1 b", "[set:a=1 b >:f]"),
        ("1a=b", "[1a=b]"),
        ("a-b=c", "[a-b=c]"),
        ("'a'=b", "[«a»=b]"),
        ("=b", "[=b]"),
        ("a = b", "[a = b]"),
    ],
)
def test_assignments_are_names_with_an_equals_sign_before_the_program(text, expected):
    assert shape(tree(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a >f", "[a >:f]"),
        ("a>f", "[a >:f]"),
        ("a >> f <g <>h", "[a >>:f <:g <>:h]"),
        ("a >| f", "[a >:f]"),
        ("a &>f &>>g", "[a &>:f &>>:g]"),
        ("a 2>f 10<g", "[a 2>:f 10<:g]"),
        ("a 2 >f", "[a 2 >:f]"),
        ("a b2>f", "[a b2 >:f]"),
        ("a '2'>f", "[a «2» >:f]"),
        ("a 2>&1 <&3 4>&-", "[a 2>&:1 <&:3 4>&:-]"),
        ("a >&2>f", "[a >&:2 >:f]"),
        ("a {fd}>f", "[a {fd}>:f]"),
        (">f a 2>g b", "[a b >:f 2>:g]"),
        (">f", "[>:f]"),
        ('a >"$d/f g"', "[a >:«${d}/f g»]"),
        ("a <<< 'b c'", "[a <<<:«b c»]"),
        ("a < <(b) > >(c)", "[a <:«<([b])» >:«>([c])»]"),
        ("a '>' f \\> g", "[a «>» f «>» g]"),
        ("a & >f", "series(background([a]) [>:f])"),
        ("a >f | b 2>g", "pipe([a >:f] [b 2>:g])"),
        ("{ a; } >f 2>&1", "redirected([a] >:f 2>&:1)"),
        ("(a) >f", "redirected(subshell([a]) >:f)"),
        ("while a; do b; done <f", "redirected(while([a] [b]) <:f)"),
    ],
)
def test_redirections(text, expected):
    assert shape(tree(text)) == expected


@pytest.mark.parametrize(
    ("text", "body"),
    [
        ("<<E\none\ntwo\nE", "one\ntwo\n"),
        ("<<E\nE", ""),
        ("<< E\n\nE", "\n"),
        ("<<'E'\n$(a) ' \" `\nE", "$(a) ' \" `\n"),
        ('<<"E F"\none\nE F', "one\n"),
        ("<<\\E\none\nE", "one\n"),
        ("<<E'O'F\none\nEOF", "one\n"),
        ("<<$E\none\n$E", "one\n"),
        ("<<''\none\n", "one\n"),
        ("<<E\n E\nE \nEE\n\tE\nE)\nE", " E\nE \nEE\n\tE\nE)\n"),
        ("<<E\n# one\nE", "# one\n"),
        ("<<-E\n\t\tone\n  two\n E\n\tE", "one\n  two\n E\n"),
        ("<<E >f # note\none\nE", "one\n"),
        ("<<E \\\n arg\none\nE", "one\n"),
        ("<<E 'x\ny'\none\nE", "one\n"),
        ("<<'E'\none\\\nE", "one\\\n"),
    ],
)
def test_a_here_document_ends_at_the_line_that_is_just_its_delimiter(text, body):
    command, following = tree(f"cat {text}\nnext").steps
    assert (command.redirects[0].heredoc, shape(following)) == (body, "[next]")


def test_a_here_document_that_is_never_closed_takes_the_rest():
    assert tree("cat <<E\none\ntwo\n").redirects[0].heredoc == "one\ntwo\n"


def test_here_documents_of_one_line_are_read_in_order():
    first, second = tree("a <<A 3<<B | b <<C\n1\nA\n2\nB\n3\nC").stages
    assert [redirect.heredoc for redirect in first.redirects + second.redirects] == ["1\n", "2\n", "3\n"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a <<E; b\nbody\nE\nc", "series([a <<:E] [b] [c])"),
        ("a <<E &&\nbody\nE\nb", "chain([a <<:E] and([b]))"),
        ("a <<E |\nbody\nE\nb", "pipe([a <<:E] [b])"),
        ("if a <<E\nfi\nE\nthen b; fi", "choice([a <<:E] [b] series())"),
        ("while a; do b; done <<E\nbody\nE", "redirected(while([a] [b]) <<:E)"),
        ("a \"$(b <<'E'\nit's ) \"\nE\n)\" c", "[a «$([b <<:«E»])» c]"),
        ("a $(b <<E\nbody\nE)", "[a $([b <<:E])]"),
        ("a <<E $(b\nc)\nbody\nE", "[a $(series([b] [c])) <<:E]"),
        ("a '<<E'\nb", "series([a «<<E»] [b])"),
        ("a # <<E\nb", "series([a] [b])"),
        ("a <<<E\nb", "series([a <<<:E] [b])"),
        ("((1 <<E))\nb", "series(test(opaque()) [b])"),
    ],
)
def test_the_commands_around_a_here_document(text, expected):
    assert shape(tree(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "series()"),
        ("\n # note\n", "series()"),
        ("a;b\n\nc;", "series([a] [b] [c])"),
        ("a # note \\\nb", "series([a] [b])"),
        ("a;# b", "[a]"),
        ("a&b&", "series(background([a]) background([b]))"),
        ("a|b|&c", "pipe([a] [b] [c])"),
        ("a&&b||c", "chain([a] and([b]) or([c]))"),
        ("a | b && c | d; e", "series(chain(pipe([a] [b]) and(pipe([c] [d]))) [e])"),
        ("a && b &", "background(chain([a] and([b])))"),
        ("a && # note\n\n b |\n c", "chain([a] and(pipe([b] [c])))"),
        ("! a | b && c", "chain(not(pipe([a] [b])) and([c]))"),
        ("! ! a", "[a]"),
        ("!a !", "[!a !]"),
        ("time -p a | b", "pipe([a] [b])"),
        ("time -- a", "[a]"),
        ("time { a; }", "[a]"),
        ("time", "series()"),
    ],
)
def test_lists_and_pipelines(text, expected):
    assert shape(tree(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(a; b)", "subshell(series([a] [b]))"),
        ("((a) | b)", "subshell(pipe(subshell([a]) [b]))"),
        ("{ a; b; } | c", "pipe(series([a] [b]) [c])"),
        ("{ a }; }", "[a }]"),
        ("{ (a) }", "subshell([a])"),
        ("if a; then b; fi", "choice([a] [b] series())"),
        ("if a\nthen\n b\nelse\n c\nfi", "choice([a] [b] [c])"),
        ("if a; then b; elif c; then d; else e; fi", "choice([a] [b] series([c] [d]) [e])"),
        ("if a; then if b; then c; fi fi", "choice([a] choice([b] [c] series()) series())"),
        ("if(a)then(b)fi", "choice(subshell([a]) subshell([b]) series())"),
        ("while a; b; do c; done", "while(series([a] [b]) [c])"),
        ("until a; do b & done", "while(not([a]) background([b]))"),
        ("for x in a 'b c' $(d); do e; done", "for(x a «b c» $([d]) [e])"),
        ("for x\nin a\ndo b\ndone", "for(x a [b])"),
        ("for x in do done; do a; done", "for(x do done [a])"),
        ("for x in; do a; done", "for(x [a])"),
        ("for x; do a; done", "for(x «${@}» [a])"),
        ("for x do a; done", "for(x «${@}» [a])"),
        ("for x in a; { b; }", "for(x a [b])"),
        ("for ((i = $(a); i < 3; i++)); do b; done", "for( opaque($([a])) [b])"),
        ("select x in a b; do c; done", "for(x a b [c])"),
        ("case $x in a|b) c;; (*) d;; esac", "choice(test(${x} a b *) [c] [d] series())"),
        ("case x in\n a) b ;&\n c) d ;;&\n e) f\nesac", "choice(test(x a c e) [b] [d] [f] series())"),
        ("case x in a) ;; esac", "choice(test(x a) series() series())"),
        ("case x in esac", "choice(test(x) series())"),
        ("case x in (esac) a;; done) b;; esac", "choice(test(x esac done) [a] [b] series())"),
        ("[[ a < b && ( $(c) || ! d ) ]]", "test(a < b & & ( $([c]) | | ! d ))"),
        ("[[ a &&\n ']]' ]] || b", "chain(test(a & & «]]») or([b]))"),
        ("[[ a =~ (b|c) ]]; d", "series(test(a =~ ( b | c )) [d])"),
        ("[ a > b ]", "[[ a ] >:b]"),
        ("((a > $(b)))", "test(opaque($([b])))"),
        ("coproc a b", "background([a b])"),
        ("coproc name { a; }", "background([a])"),
    ],
)
def test_compound_commands(text, expected):
    assert shape(tree(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a if then fi done { } [[ !", "[a if then fi done { } [[ !]"),
        ("'if' a", "[«if» a]"),
        ("\\done", "[«d»one]"),
        ("iffy; done.sh; functions; timeout 1", "series([iffy] [done.sh] [functions] [timeout 1])"),
        ("x=1 if", "[set:x=1 if]"),
        ("{a,b} c", "[{a,b} c]"),
    ],
)
def test_a_word_is_reserved_only_bare_and_at_the_start_of_a_command(text, expected):
    assert shape(tree(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("f() { a; }", "function(f [a])"),
        ("f ( )\n{\n a\n}", "function(f [a])"),
        ("f(){ a;};f", "series(function(f [a]) [f])"),
        ("function f { a; }", "function(f [a])"),
        ("function f() { a; }", "function(f [a])"),
        ("function f (a)", "function(f subshell([a]))"),
        ("my-lib::f.g() (a)", "function(my-lib::f.g subshell([a]))"),
        ("f() if a; then b; fi", "function(f choice([a] [b] series()))"),
        ("f() { a; } >log", "function(f redirected([a] >:log))"),
        ("f() { g() { a; }; }", "function(f function(g [a]))"),
    ],
)
def test_functions(text, expected):
    assert shape(tree(text)) == expected


def test_a_command_keeps_its_text_as_written():
    steps = tree("  x=1 a  'b c' >f  # note\n{ d; } >g").steps
    assert [step.source for step in steps] == ["x=1 a  'b c' >f", "{ d; } >g"]


@pytest.mark.parametrize(
    "text",
    [
        *("a 'b", 'a "b', "a $'b\\'", 'a "b\\"', "a `b", "a $(b", "a ${b", "a $((1", "a $[1", "a <(b", "a=(b"),
        *("; a", "a;;", "a; ; b", "& a", "a & ; b", "| a", "a |", "a | | b", "a &&", "|| a", "a\n&& b"),
        *("a >", "a > ; b", "a > > f", "a <<", "a <<<", "a 2>&", "a > # f"),
        *("(a", "a)", "a (b)", "a b (", "(a) b", "{ a", "{ a; } b", "}", "a=(b; c)", "a $(if)"),
        *("if a; fi", "if a; then b", "if a then b fi", "if a; then b; else c; elif d; then e; fi", "then", "fi"),
        *("while a; done", "while a; do b", "do a; done", "for", "for x in a", "for x in a; b; done"),
        *("case", "case x", "case x in a) b;;", "case x in a b;; esac", "esac", "[[ a"),
        *("f()", "f( { a; }", "a b() { c; }", "function", "function f"),
    ],
)
def test_what_both_shells_refuse_is_a_syntax_error(text):
    with pytest.raises(syntax.ParseError):
        tree(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\nb 'c", "expected a closing ' on line 2"),
        ("if a\nthen b\ndone", "expected `fi` on line 3"),
        ("a >", "expected a word after `>` on line 1"),
    ],
)
def test_a_syntax_error_says_what_is_missing_and_where(text, message):
    with pytest.raises(syntax.ParseError) as raised:
        tree(text)
    assert str(raised.value) == message


def braces(text):
    [word] = tree(f"echo {text}").words[1:]
    return [spelled(variant) for variant in expand_braces(word, Budget())]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a{d,c,b}e", "ade ace abe"),
        ("f{,.bak}", "f f.bak"),
        ("{a,b}{1,2}", "a1 a2 b1 b2"),
        ("{a,a}", "a a"),
        ("{a}{b,c}", "{a}b {a}c"),
        ("{{a,b}}", "{a} {b}"),
        ("{a,b}}", "a} b}"),
        ("{{a,b}", "{a {b"),
        ("{'a,b',c}", "«a,b» c"),
        ("{$a,$(b,c)}", "${a} $([b,c])"),
        ("${a}{1,2}", "${a}1 ${a}2"),
        ("{1..3}", "1 2 3"),
        ("{2..2}", "2"),
        ("{-1..1}", "-1 0 1"),
        ("{08..10}", "08 09 10"),
        ("{0..10}", "0 1 2 3 4 5 6 7 8 9 10"),
        ("x{a..c}", "xa xb xc"),
        ("{1..2}{a,b}", "1a 1b 2a 2b"),
        ("{1..2,c}", "1..2 c"),
    ],
)
def test_braces_expand_from_left_to_right(text, words):
    assert braces(text) == words.split()


@pytest.mark.parametrize(
    "text",
    [
        *("{}", "{a}", "{a,b", "a,b}", "'{a,b}'", '"{a,b}"', r"\{a,b}", r"{a\,b}", r"{a,b\}", "${a:-b,c}"),
        *("{1..}", "{..2}", "{1..a}", "{aa..bb}", "{1.5..3}", "{1..$n}", "{'1'..3}", "{1...3}", "HEAD@{1}"),
    ],
)
def test_other_braces_stay_as_they_are(text):
    assert braces(text) == [spelled(tree(f"echo {text}").words[1])]
