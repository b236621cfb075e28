#include "value/secrets.h"

#include "reading.h"

namespace trainargs {
namespace {

/// Made here, so that no file of the project looks as if it held a token.
std::string fake_token() { return concat("hf_", repeated("aB3", 12)); }

std::string all_output(const Reading& file) {
  std::string text = file.line();
  for (const Diagnostic& finding : file.findings.all()) {
    text += concat(finding.key, finding.message, finding.help);
  }
  return text;
}

TEST_CASE("a token is withheld wherever it stands") {
  const std::string token = fake_token();
  for (const Reading& file : {
           Reading("a.bin", pickled_member(pickled(token))),
           Reading("a.json", concat(R"({"x": "Bearer )", token, "\"}")),
           Reading("a.yaml", concat("x: [1, ", token, "]")),
           Reading("a.yaml", concat("x: !ENV ", token)),
           Reading("a.yaml", concat("x: api_org_", repeated("aB3", 12))),
       }) {
    CHECK(file.findings.mentions(Rule::secret_in_file, "x"));
    CHECK(contains(file.line(), "<withheld>"));
    CHECK(!contains(all_output(file), "aB3"));
  }
}

TEST_CASE("a token that is a key is masked, in findings too") {
  const std::string token = fake_token();
  const Reading file("a.yaml", concat(token, ": {a: 1, a: 2}\n", token, ": {password: abc}\n"));
  CHECK(file.findings.all().size() == 3);
  CHECK(!contains(all_output(file), "aB3"));
}

TEST_CASE("a secret is known by its key, and so are its copies") {
  const Reading file("a.yaml", "run_name: my-opensesame\nenv: {WANDB_API_KEY: opensesame}\n");
  CHECK(file.findings.mentions(Rule::secret_in_file, "env.WANDB_API_KEY"));
  CHECK(file.findings.mentions(Rule::secret_in_file, "run_name"));
  CHECK(!contains(all_output(file), "opensesame"));
}

TEST_CASE("a password in a URL is a secret") {
  const Reading file("a.yaml", "a: https://me:sesame@example.org\nb: https://example.org:80/@me\n");
  CHECK(file.line() == R"({"a": "<withheld>", "b": "https://example.org:80/@me"})");
}

TEST_CASE("placeholders and harmless tokens raise no alarm") {
  const Reading file("a.yaml",
                     "hub_token: <HUB_TOKEN>\npush_to_hub_token: null\nuse_auth_token: true\n"
                     "token: ''\npad_token: '[PAD]'\nname: hf_model_with_a_long_name_of_words\n");
  CHECK(file.findings.all().empty());
  CHECK(file.line() == R"({"hub_token": "<placeholder>", "push_to_hub_token": null, )"
                       R"("use_auth_token": true, "token": "", "pad_token": "[PAD]", )"
                       R"("name": "hf_model_with_a_long_name_of_words"})");
}

TEST_CASE("a reference to a variable is no secret, unless a token stands in it") {
  for (const std::string_view text : {"$HF_TOKEN", "${oc.env:HF_TOKEN}", "'{{ token }}'"}) {
    CHECK(Reading("a.yaml", concat("hub_token: ", text)).findings.all().empty());
  }
  for (const std::string& text : {std::string("$ecret"), concat("${T:-", fake_token(), "}")}) {
    CHECK(
        Reading("a.yaml", "password: " + text).findings.mentions(Rule::secret_in_file, "password"));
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

}  // namespace
}  // namespace trainargs
