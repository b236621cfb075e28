#include <doctest/doctest.h>

#include "base/failure.h"
#include "base/json_text.h"
#include "project/index/module.h"
#include "syntax/python/limits.h"
#include "syntax/python/magics.h"
#include "syntax/python/notebook.h"

namespace trainargs::python {
namespace {

/// The last call of `lib.A`, after `from lib import A`.
Object last_call(std::string_view code) {
  const Module module("", concat("from lib import A\n", code));
  Object found;
  for (const Object& object : module.program.objects) {
    if (object.class_name == "lib.A" && object.origin == Object::Origin::call) found = object;
  }
  return found;
}

/// Its keywords, with "?" for a value that is not known and "..." if there may be more.
std::string keywords(std::string_view code) {
  const Object call = last_call(code);
  if (call.class_name.empty()) return "no call";
  std::vector<std::string> parts;
  for (const Entry& entry : call.keywords) {
    parts.push_back(concat(entry.key, "=", entry.value.unknown() ? "?" : json_line(entry.value)));
  }
  if (call.is_partial) parts.emplace_back("...");
  return join(parts, " ");
}

std::string refusal(std::string_view code) {
  try {
    const Module module("", std::string(code));
    return module.tree.faults.empty() ? "" : module.tree.faults[0].message;
  } catch (const ReadFailure& failure) {
    return failure.what();
  }
}

constexpr std::string_view kNotebook = R"json({"cells": [
 {"cell_type": "markdown", "source": ["A(no=1)"]},
 {"cell_type": "code", "outputs": [{"text": "\\\" ]} \\"}], "source": [
  "%%capture\n",
  "if colab:\n",
  "    !pip install -q -r a.txt \"lib==1.2\" \\\n",
  "        {extra}\n",
  "from lib import A\n",
  "A?"
 ]},
 {"cell_type": "code", "source": "cd somewhere else"},
 {"cell_type": "code", "source": "%%html\nA(no=2)"},
 {"source": [
  "A(s=\"\u00e9\",\n",
  "  n=1,\n",
  ")"
 ], "cell_type": "code"}]})json";

}  // namespace

TEST_SUITE_BEGIN("python");

TEST_CASE("a class is known by its import, never by its name") {
  CHECK(keywords("import lib as l\nl.A(x=1)") == "x=1");
  CHECK(keywords("B = A\ndef f():\n  B(x=1)") == "x=1");
  CHECK(keywords("try:\n  from lib import A as B\nexcept ImportError:\n  B = None\nB(x=1)") ==
        "x=1");
  CHECK(keywords("class A: pass\nA(x=1)") == "no call");
  CHECK(keywords("def f(A):\n  A(x=1)") == "no call");
  CHECK(keywords("if c:\n  from other import A\nA(x=1)") == "no call");
  CHECK(keywords("[A(x=1) for A in all]") == "no call");
  CHECK(keywords("'A(x=1)' # A(x=1)") == "no call");
}

TEST_CASE("literals and arithmetic are as in Python") {
  CHECK(keywords("A(a=1_000, b=0x1F, c=1e-3, d=-2**2, e=7//-2, f=7%-2, g=6/3, h=int(2.9))") ==
        "a=1000 b=31 c=0.001 d=-4 e=-4 f=-1 g=2.0 h=2");
  CHECK(keywords(R"(A(a='x' "\x41\n", b=r'\n', c='''q''' + 'r', d=(1, None)))") ==
        R"(a="xA\n" b="\\n" c="qr" d=[1, null])");
  CHECK(keywords("A(a=1/0, b=2**999, c=b'x', d=f'{x}', e=1j, f=[g()])") ==
        "a=? b=? c=? d=? e=? f=?");
}

TEST_CASE("a name has a value only where every path agrees") {
  CHECK(keywords("n = 1\nn = 2\nA(x=n)") == "x=2");
  CHECK(keywords("n = 1\nif c: n = 2\nA(x=n)") == "x=?");
  CHECK(keywords("n = 1\nif c: n = 2\nelse: A(x=n)") == "x=1");
  CHECK(keywords("n = 1\nfor i in r:\n  A(x=n)\n  n = 2") == "x=?");
  CHECK(keywords("n = 1\nn += 1\nA(x=n)") == "x=?");
  CHECK(keywords("def f(): A(x=n)\nn = 1") == "x=1");
  CHECK(keywords("n = 1\ndef f(): A(x=n)\nn = 2") == "x=?");
  CHECK(keywords("n = 1\ndef f():\n  global n\n  n = 2\nA(x=n)") == "x=?");
  CHECK(keywords("n = 1\nmatch v:\n  case [n]: pass\nA(x=n)") == "x=?");
  CHECK(keywords("n = 1\nclass C:\n  n = 2\n  def f(self): A(x=n)") == "x=1");
}

TEST_CASE("a dict is followed until something may have changed it") {
  CHECK(keywords("d = dict(a=1)\nd['b'] = 2\nd.update(c=3)\nA(**{**d, 'e': 4})") ==
        "a=1 b=2 c=3 e=4");
  CHECK(keywords("d = {'a': 1}\nif c: d['b'] = 2\nA(**d)") == "a=1 ...");
  CHECK(keywords("d = {'a': 1}\nd.update(more)\nA(**d)") == "a=? ...");
  for (const char* change : {"d.pop('a')", "del d['a']", "adapt(d)", "e = d\ne.clear()",
                             "def f(): d.pop('a')", "e = d if c else {}\ne.clear()"}) {
    CAPTURE(change);
    CHECK(keywords(concat("d = {'a': 1}\n", change, "\nA(**d)")) == "...");
  }
  CHECK(keywords("d = {'a': 1}\nfor i in r:\n  A(**d)\n  d.pop('a')") == "...");
  CHECK(keywords("l = []\nl.append(1)\nA(x=l)") == "x=?");
  CHECK(keywords("d = {}\nd['a'] = d\nA(**d)") != "no call");
}

TEST_CASE("a dict that other code reads cannot be edited") {
  CHECK(last_call("d = {'a': 1}\nA(**d)\nA(**d)").keywords[0].key_span.form == Form::quoted);
  CHECK(last_call("d = {'a': 1}\nA(**d)\nlog(d)").keywords[0].key_span.form == Form::block);
  CHECK(last_call("d = {'a': 1}\nA(**d)\nd['a']").keywords[0].key_span.form == Form::block);
}

TEST_CASE("guards") {
  for (const char* code :
       {"if lib.__version__ < '5': A()", "if is_version('5'): pass\nelse: A()",
        "new = 'x' in inspect.signature(A).parameters\nif not new: A()",
        "def f():\n  if LIB_VERSION > 4: return\n  A()", "try: A()\nexcept TypeError: pass",
        "try: g()\nexcept Exception: A()", "with pytest.raises(E): A()",
        "@pytest.mark.skipif(version > 4)\ndef f(): A()", "x = A() if hasattr(A, 'y') else 0"}) {
    CAPTURE(code);
    CHECK(last_call(code).guard == Guard::deliberate);
  }
  for (const char* code :
       {"try: A()\nexcept Exception: log()", "require_version('transformers==4.28.1')\nA()",
        "try: require_version('trl>=0.8,<=0.9.6', hint)\nexcept ImportError: raise\nA()"}) {
    CAPTURE(code);
    CHECK(last_call(code).guard == Guard::catch_all);
  }
  for (const char* code :
       {"if conversion: A()", "try: A()\nexcept Exception: raise",
        "try: A()\nexcept KeyboardInterrupt: pass", "with open(f): A()",
        "if version < 4: raise E\nA()", "require_version('trl>=0.18')\nA()",
        "require_version('datasets<3')\nA()", "require_version('sentence-transformers<3')\nA()",
        "require_version()\nA()", "def f(): require_version('trl<1')\nA()"}) {
    CAPTURE(code);
    CHECK(last_call(code).guard == Guard::none);
  }
}

TEST_CASE("the syntax of every Python from 3.8 to 3.14") {
  for (const char* code :
       {"f\"{A(x=1)!r:>{w}} {{\"", "f\"{d[\"k\"]} {\nA(x=1) # c\n}\"", "t'{A(x=1)=}'",
        "def f[T: int, *U](a, /, *, b=1) -> T: A(x=1)", "type X[T] = list[T]\nA(x=1)",
        "with (a as b, c): A(x=1)", "try: pass\nexcept* E, F: A(x=1)", "match = 1; A(x=1)",
        "match v:\n  case {'k': B(y=1)} if (z := 2): A(x=1)", "if a:\r\n\tA(x=\\\r\n1)\r\n",
        "async def f(): return [await A(x=1) async for *a, b in c[1:, ::2]]"}) {
    CAPTURE(code);
    CHECK(keywords(code) == "x=1");
  }
}

TEST_CASE("what does not parse has a cause") {
  CHECK(contains(refusal("f(a=1"), "never closed"));
  CHECK(contains(refusal("s = 'a\nb'"), "string is never closed"));
  CHECK(contains(refusal("from\u00A0a\u00A0import\u00A0b"), "no-break space"));
  CHECK(keywords("s = '\u00A0'  # \u00A0\n\u00B5 = A(x=1)") == "x=1");
  CHECK(contains(refusal("f(a=1 b=2)"), "`,` or `)`"));
  CHECK(contains(refusal("if a:\n    b\n  c"), "indentation"));
  CHECK(contains(refusal(std::string(5000, '[') + std::string(5000, ']')), "depth of nesting"));
  CHECK(contains(refusal(std::string(5000, '-') + "1"), "depth of nesting"));
  CHECK(contains(refusal(join(std::vector<std::string>(5000, "a"), "+")), "chain"));
  CHECK(contains(refusal(std::string(limits::kPythonBytes + 1, ' ')), "4 MiB"));
}

TEST_CASE("a notebook is one program, with magics") {
  const Notebook notebook = read_notebook(kNotebook);
  const Module module("", notebook.code, notebook.cells);
  const Program& program = module.program;
  REQUIRE(program.objects.size() == 1);
  CHECK(program.objects[0].keywords[0].value == Value("\u00e9"));
  CHECK(cell_at(notebook.cells, program.objects[0].span.begin)->number == 5);
  CHECK(module.tree.faults.size() == 1);
  REQUIRE(program.shell.size() == 1);
  CHECK(program.shell[0].is_conditional);
  const std::vector<Word> wanted =
      installed_by(commands_of(notebook.code, program.shell[0].span)[0]);
  REQUIRE(wanted.size() == 2);
  CHECK(notebook.code.substr(wanted[0].offsets[0], 8) == "lib==1.2");
  CHECK(!wanted[1].is_known());
  CHECK_THROWS_AS(static_cast<void>(read_notebook(kNotebook.substr(0, 150))), ReadFailure);
}

TEST_CASE("an edit of a notebook changes only its own characters") {
  const Notebook notebook = read_notebook(kNotebook);
  const std::size_t line = notebook.code.find("  n=1");
  const std::size_t key = notebook.code.find("s=\"");
  const Splices changes{{key, key + 1, "text"}, {line, line + 7, ""}};
  std::string expected(kNotebook);
  expected.replace(expected.find("A(s="), 3, "A(text");
  expected.erase(expected.find("  \"  n=1"), 14);
  CHECK(spliced(kNotebook, notebook_splices(kNotebook, changes)) == expected);
}

TEST_SUITE_END();

}  // namespace trainargs::python
