#include "secrets/secrets.h"

#include <algorithm>

#include "../support/reading.h"
#include "base/utf8.h"
#include "secrets/redacted.h"

namespace trainargs {
namespace {

/// Made here, so that no file of the project looks as if it held a token.
std::string fake_token() { return concat("hf_", repeated("aB3", 12)); }

std::string all_output(const ReadResult& file) {
  std::string text = file.line();
  for (const Diagnostic& finding : file.findings.all()) {
    text += concat(finding.key, finding.message, finding.help);
  }
  return text;
}

TEST_CASE("a token is withheld wherever it stands") {
  const std::string token = fake_token();
  for (const ReadResult& file : {
           ReadResult("a.bin", pickled_member(pickled(token))),
           ReadResult("a.json", concat(R"({"x": "Bearer )", token, "\"}")),
           ReadResult("a.yaml", concat("x: [1, ", token, "]")),
           ReadResult("a.yaml", concat("x: !ENV ", token)),
           ReadResult("a.yaml", concat("x: api_org_", repeated("aB3", 12))),
       }) {
    CHECK(file.findings.mentions(Rule::secret_in_file, "x"));
    CHECK(contains(file.line(), "<withheld>"));
    CHECK(!contains(all_output(file), "aB3"));
  }
}

TEST_CASE("a token that is a key is masked, in findings too") {
  const std::string token = fake_token();
  const ReadResult file("a.yaml", concat(token, ": {a: 1, a: 2}\n", token, ": {password: abc}\n"));
  CHECK(file.findings.all().size() == 4);
  CHECK(!contains(all_output(file), "aB3"));
}

TEST_CASE("a secret is known by its key, and so are its copies") {
  const ReadResult file("a.yaml", "run_name: my-opensesame\nenv: {WANDB_API_KEY: opensesame}\n");
  CHECK(file.findings.mentions(Rule::secret_in_file, "env.WANDB_API_KEY"));
  CHECK(file.findings.mentions(Rule::secret_in_file, "run_name"));
  CHECK(!contains(all_output(file), "opensesame"));
}

TEST_CASE("the declaration of a secret's flag holds a secret only as its default") {
  const auto warned_of = [](std::string_view code) {
    std::vector<std::string> found;
    for (const Sighting& seen : find_secrets(code)) {
      if (seen.certain) found.push_back(concat(seen.key, "=", seen.in(code)));
    }
    return join(found, " ");
  };
  for (const std::string_view harmless :
       {R"(p.add_argument("--hf_token", type=str, default=None))",
        R"(p.add_argument("-t", "--hf_token", help="x"))",
        R"(@click.option("--api_key", "-k", required=True))",
        R"(run(["fit", "--hub_token", args.token]))", R"(E2B_API_KEY="e2b_xxx")"}) {
    CAPTURE(harmless);
    CHECK(warned_of(harmless) == "");
  }
  CHECK(warned_of(R"(p.add_argument("--api_key", type=str, default="sesame"))") ==
        "api_key=sesame");
  CHECK(warned_of(R"(run(["fit", "--hub_token", "sesame"]))") == "hub_token=sesame");
  CHECK(warned_of(concat("hub: str = \"", fake_token(), "\"")) == concat("hub=", fake_token()));
}

TEST_CASE("a password in a URL is a secret") {
  const ReadResult file("a.yaml",
                        "a: https://me:sesame@example.org\nb: https://example.org:80/@me\n");
  CHECK(file.line() == R"({"a": "<withheld>", "b": "https://example.org:80/@me"})");
}

TEST_CASE("placeholders and harmless tokens raise no alarm") {
  const ReadResult file(
      "a.yaml",
      "hub_token: <HUB_TOKEN>\npush_to_hub_token: null\nuse_auth_token: true\n"
      "token: ''\npad_token: '[PAD]'\nname: hf_model_with_a_long_name_of_words\n");
  CHECK(file.findings.all().empty());
  CHECK(file.line() == R"({"hub_token": "<placeholder>", "push_to_hub_token": null, )"
                       R"("use_auth_token": true, "token": "", "pad_token": "[PAD]", )"
                       R"("name": "hf_model_with_a_long_name_of_words"})");
}

TEST_CASE("a reference to a variable is no secret, unless a token stands in it") {
  for (const std::string_view text : {"$HF_TOKEN", "${oc.env:HF_TOKEN}", "'{{ token }}'"}) {
    CHECK(ReadResult("a.yaml", concat("hub_token: ", text)).findings.all().empty());
  }
  for (const std::string& text : {std::string("$ecret"), concat("${T:-", fake_token(), "}")}) {
    CHECK(ReadResult("a.yaml", "password: " + text)
              .findings.mentions(Rule::secret_in_file, "password"));
  }
}

TEST_CASE("masking stars out secrets and keeps every offset") {
  CHECK(masked(concat("a ", fake_token(), " b")) == concat("a ", repeated("*", 39), " b"));
  CHECK(masked("hub_token: abc # why") == "hub_token: *** # why");
  CHECK(masked(R"({"hub_token": "a c", "b": 1})") == R"({"hub_token": "***", "b": 1})");
  CHECK(masked(R"({"password": "a\"c:"})") == R"({"password": "*****"})");
  CHECK(masked("HF_TOKEN=abc run --hub-token abc") == "HF_TOKEN=*** run --hub-token ***");
  CHECK(masked("https://me:abc@example.org") == "https://me:***@example.org");
  CHECK(masked("token:\npassword: abc") == "token:\npassword: ***");
}

TEST_CASE("masking leaves harmless text alone") {
  for (const std::string_view text : {"hub_token: null", "--hub_token $HF_TOKEN", "pad_token: x",
                                      "--token --bf16", "a token is needed", "token:"}) {
    CHECK(masked(text) == text);
  }
}

using Files = std::initializer_list<std::pair<std::string_view, std::string_view>>;

TEST_CASE("a secret is reported once and starred out, however it is written") {
  for (const auto& [name, text] :
       Files{{"a.yaml", "env: [A=1, COMET_API_KEY=Sesame4you2]"},
             {"a.yaml", "comet-api-key: Sesame4you2"},
             {"a.yaml", "hub_token: |\n  Sesame4you2\nseed: 1"},
             {"a.yaml", "hub_token: !secret Sesame4you2"},
             {"a.yaml", "hub_token: ${T:-Sesame4you2}"},
             {"a.yaml", "hub_token: \"Sesame\\x34you2\""},
             {"a.yaml", "seed: 1  # hub_token: Sesame4you2"},
             {"a.yaml", "hub_token: >-\n  Sesame4you2\nbroken: ["},
             {"a.json", R"({"kwargs": "{\"token\": \"Sesame4you2\"}"})"},
             {"a.json", R"({"hub_token": "Sesame4you2",})"},
             {"a.json", R"({"args": ["--hub_token", "Sesame4you2"]})"},
             {"a.sh", "export AWS_SESSION_TOKEN=Sesame4you2"},
             {"a.sh", "export HF_TOKEN=\"${HF_TOKEN:-Sesame4you2}\""},
             {"a.sh", ": ${HF_TOKEN:=Sesame4you2}"},
             {"a.sh", "A=Sesame4you2\nB=${A}\npython t.py --hub_token \\\n  \"$B\""},
             {"a.sh", "A=${A:-Sesame4you2}\npython t.py --hub-token=$A"},
             {"a.sh", "HF_TOKEN=Sesame4you2 python t.py --run_name Sesame4you2"},
             {"a.sh", R"(python t.py --kwargs "{\"token\":\"Sesame4you2\"}")"},
             {"a.sh", "wandb login --relogin Sesame4you2now"},
             {"a.sh", "python t.py --hub_token Sesame4you2 'unclosed"}}) {
    const ReadResult file(name, text);
    CAPTURE(file.sources[0].text);
    CHECK(std::ranges::count(file.findings.all(), Rule::secret_in_file, &Diagnostic::rule) == 1);
    const std::string shown = masked(file.sources[0]);
    CHECK(shown.size() == text.size());
    CHECK_FALSE(contains(shown, "Sesame"));
    if (file.document) CHECK_FALSE(contains(file.line(), "Sesame"));
  }
}

TEST_CASE("what only stands for a secret raises no alarm") {
  for (const auto& [name, text] :
       Files{{"a.yaml", "hub_token: YOUR_TOKEN\nwandb_api_key: your-key-here\napi_key: EMPTY"},
             {"a.yaml", "hub_token: hf_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx\ntoken: '***'"},
             {"a.yaml", "hub_token: !ENV ${HF_TOKEN}\napi_key: OPENAI_API_KEY"},
             {"a.yaml", "eos_token: endOfText1\nprompt: 'Say the password: please'"},
             {"a.yaml", "token:\n  length: 5\nurl: https://user:password@example.org"},
             {"a.sh", "export HF_TOKEN=\nexport WANDB_API_KEY=\"\"\nls"},
             {"a.sh", "HF_TOKEN=$(cat ~/.token)\nAPI_KEY=${API_KEY:?set it}\nA_SECRET=$1"},
             {"a.sh", "# pass --hub_token to push\necho \"set HF_TOKEN=first\""},
             {"a.sh", "python t.py --use_auth_token True --pad_token Pad12345 --hub_token --bf16"},
             {"a.sh", "export HF_TOKEN=<your token>\ndocker login registry1.example.org"}}) {
    const ReadResult file(name, text);
    CAPTURE(file.sources[0].text);
    CHECK(std::ranges::count(file.findings.all(), Rule::secret_in_file, &Diagnostic::rule) == 0);
  }
}

TEST_CASE("screening finds a secret in each escaped form") {
  const std::string secret = "Sesame_4\\you<2";
  const ReadResult file("a.yaml", concat("password: ", secret));
  for (const std::string& form : {secret, json_line(secret), json_line(json_line(secret)),
                                  markdown_text(secret), shortened(secret, 7)}) {
    CHECK_FALSE(contains(redact(concat("a ", form, " b"), file.sources).text(), "Sesame"));
  }
  CHECK(redact(concat("a ", fake_token())).text() == concat("a ", repeated("*", 39)));
  CHECK_FALSE(contains(redact(markdown_text(fake_token())).text(), "aB3"));
}

TEST_CASE("a secret that is an ordinary word or number does not garble a report") {
  const ReadResult file("a.yaml", "password: severity\napi_key: '12345678'\nsecret: learning_rate");
  const std::string report = R"({"severity": "error", "learning_rate": 12345678})";
  CHECK(file.findings.all().size() == 3);
  CHECK(redact(report, file.sources).text() == report);
}

}  // namespace
}  // namespace trainargs
