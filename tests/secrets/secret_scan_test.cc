// In each text, `@@` stands for the secret, which is made up at run time.
#include "../support/reading.h"
#include "base/utf8.h"
#include "secrets/redacted.h"
#include "secrets/secrets.h"

namespace trainargs {
namespace {

std::string jumble() { return repeated("q7Zk2", 8); }

std::string filled(std::string_view text, std::string_view secret) {
  std::string out(text);
  for (std::size_t at = out.find("@@"); at != std::string::npos; at = out.find("@@", at))
    out.replace(at, 2, secret);
  return out;
}

void check_stars_exactly(Syntax syntax, std::string_view text, std::string_view secret) {
  const Source source{"a", syntax, filled(text, secret)};
  CAPTURE(source.text);
  CHECK(masked(source) == filled(text, repeated("*", secret.size())));
  const std::vector<Sighting> found = find_secrets(source);
  CHECK(found.empty() == !contains(text, "@@"));
  for (const Sighting& seen : found) CHECK(seen.certain);
}

TEST_CASE("a literal that a secret's name may get is starred, and nothing else of the code") {
  for (const std::string_view code : {
           R"(f(hub_token=os.getenv("T", "@@"), seed=1))",
           R"(f(hub_token=os.environ.get("T", default='@@')))",
           R"(f(hub_token=given or "@@", run_name="first1234"))",
           R"(f(hub_token="@@" if mode == "release12" else None))",
           R"(f(hub_token=None if "CI" in os.environ else "@@".strip()))",
           "f(hub_token=(\n  given  # or this\n  or '@@'\n))",
           R"(t = os.getenv("HF_TOKEN") or "@@")",
           R"(t = os.environ.get("HF_TOKEN", "@@"))",
           R"(os.environ["WANDB_API_KEY"] = "@@")",
           R"(os.environ.setdefault("WANDB_API_KEY", "@@"))",
           R"(os.environ.update({"WANDB_API_KEY": r"@@", "WANDB_MODE": "online"}))",
           R"(setattr(args, "hub_token", "@@"))",
           R"(wandb.login(key="@@", host="somewhere"))",
           R"(hub_token: Optional[str] = field(default="@@", metadata={"help": "For uploads"}))",
           R"(self.apiKey = SecretStr("""@@"""))",
           R"(p.add_argument("-k", "--api_key", type=str, default="@@", help="for uploads"))",
           R"(run(["fit", "--hub_token", "@@", "--seed", "1"]))",
       }) {
    // Docs and scripts hold the same code.
    for (const Syntax syntax : {Syntax::python, Syntax::markdown})
      check_stars_exactly(syntax, code, "sesame");
  }
  for (const std::string_view code : {
           R"(login(token="@@"))",
           R"(login("@@"))",
           R"(f(hub_token=f"@@{suffix}"))",
           R"(f(hub_token=" @@ ".strip()))",
           R"(f(hub_token="%s" % "@@"))",
           "MINE = '@@'\nlogin(token=MINE)",
           "mine = '@@'\nos.environ['HF_TOKEN'] = mine",
           R"(api_key = base64.b64decode("@@").decode("utf-8"))",
           R"(judge_token = "@@")",
           R"(os.system("fit --hub_token @@ --seed 1"))",
           R"(headers = {"Authorization": "Bearer @@"})",
           "x = 1  # hub_token='@@'",
           "!wandb login @@",
           "%env WANDB_API_KEY=@@",
           "password = '@@'\nbroken(",
       }) {
    check_stars_exactly(Syntax::python, code, jumble());
  }
}

TEST_CASE("code that only fetches or mentions a secret is left alone") {
  for (const std::string_view code : {
           R"(f(hub_token=os.environ["HF_TOKEN"], seed=1))",
           R"(f(hub_token=args.hub_token2, token=myToken1))",
           R"(f(hub_token=userdata.get("write2024"), api_key=cfg["llm"]["first"]))",
           R"(f(hub_token=open("secrets/hub.txt").read().strip("\n")))",
           R"(password = getpass("Password: "))",
           R"(print("password: ", given, "key"))",
           R"(state = "on" if os.getenv("HF_TOKEN") else "off")",
           R"(if token == "abcDEF123": password2go = 1)",
           R"(if args.password: mode = "strict")",
           R"(token = "hello"; pad_token = "endOfText1")",
           R"(run(f"fit --hub_token {given} --seed 1"))",
           R"(run("fit --hub_token " + given + " --seed 1"))",
           R"(run("fit --hub_token=%s" % given))",
           R"(raise ValueError("Pass --hub_token explicitly or log in"))",
           R"(url = f"https://{user}:{given}@example.org")",
           R"(f(hub_token="hf_token_for_uploads", api_key="sk-no-key-required"))",
           R"(def f(token: str, password: Optional[str] = None, mode="fast"): pass)",
       }) {
    check_stars_exactly(Syntax::python, code, {});
  }
  check_stars_exactly(Syntax::python, concat("f(hub_token='hf_", repeated("x", 34), "')"), {});
}

TEST_CASE("a provider's key is known wherever it stands, but not inside a word") {
  for (const std::string_view prefix :
       {"sk-", "sk-proj-", "sk-ant-api03-", "glpat-", "github_pat_", "gho_", "xoxb-", "AIza"}) {
    const std::string key = concat(prefix, jumble());
    check_stars_exactly(Syntax::yaml, "judge: @@ # ours", key);
    CHECK_FALSE(contains(redact(markdown_text(key)).text(), "q7Zk2"));
  }
  check_stars_exactly(Syntax::yaml, "id: @@", concat("AKIA", repeated("Q7ZK", 4)));
  check_stars_exactly(Syntax::yaml, concat("run_name: task-", jumble()), {});
}

TEST_CASE("of a URL, a command and a key file, only the secret part is starred") {
  for (const std::string_view text : {
           "data: https://store.example/d.json?sv=2020-08-04&sig=@@&sp=r",
           "data: https://store.example/d.json?X-Amz-Expires=60&X-Amz-Signature=@@",
           "data: https://store.example/d.json?token=@@&part=1",
           "notify: https://hooks.example/services/T0/B0/@@",
           "notify: https://chat.example/api/webhooks/123456789012345678/@@",
           "repo: https://@@@git.example/a.git",
           "store: AccountName=me;AccountKey=@@;EndpointSuffix=example",
           "hub_token: ${oc.env:MINE,@@}",
           "HF_TOKEN=${HF_TOKEN-@@} fit",
           "HF_TOKEN=\"${PREFIX}@@\" fit",
           "setenv HF_TOKEN @@",
           "echo @@ | hub login",
           "wandb login --host somewhere @@; fit",
           "HF_TOKEN=$(cat saved || echo @@)",
           R"x(python -c "from hub import login; login(token='@@')")x",
           R"(    "t = os.getenv(\"HF_TOKEN\", \"@@\")\n",)",
       }) {
    check_stars_exactly(Syntax::shell, text, jumble());
  }
  const std::string label = concat("RSA PRIVATE", " KEY-----");
  check_stars_exactly(Syntax::yaml, concat("-----BEGIN ", label, "\n@@\n@@\n-----END ", label),
                      jumble());
  for (const std::string& text :
       {concat("repo: https://git.example/pre-commit-hooks/tree/", jumble()),
        std::string("webhook_url: http://localhost:8000/notify\nprivate_key: keys/id.pem")}) {
    check_stars_exactly(Syntax::yaml, text, {});
  }
}

TEST_CASE("a key that also has innocent uses keeps an ordinary value") {
  const ReadResult file("a.yaml", "access_key: forget\nstop_token: endOfText1\nhub_token: mytoken");
  CHECK(file.findings.all().empty());
  CHECK(file.line() ==
        R"({"access_key": "forget", "stop_token": "endOfText1", "hub_token": "<placeholder>"})");
}

TEST_CASE("words that stand for a token are left out without a warning") {
  for (const std::string_view text : {"myHubToken", "hf_<your token>", "ADD_TOKEN", "N/A",
                                      "env:HF_TOKEN", "$hf_token", "@TOKEN@", "~/.cache/hub"}) {
    const ReadResult file("a.yaml", concat("hub_token: '", text, "'"));
    CAPTURE(text);
    CHECK(file.findings.all().empty());
    CHECK(file.line() == R"({"hub_token": "<placeholder>"})");
    CHECK(masked(file.sources[0]) == file.sources[0].text);
  }
}

TEST_CASE("a tree's secret is withheld under any kind of name, and starred exactly") {
  for (const auto& [text, secret] : std::initializer_list<std::pair<std::string_view, std::string>>{
           {"data: 'https://store.example/d.json?sig=@@&sp=r'", jumble()},
           {"env: [{name: WANDB_API_KEY, value: @@}]", "sesame"},
           {"args: [--hub_token, @@, --bf16]", "sesame"},
           {"passwd: @@", "20481024"},
           {"judge_token: @@", jumble()}}) {
    const ReadResult file("a.yaml", filled(text, secret));
    CAPTURE(file.sources[0].text);
    CHECK(file.findings.all().size() == 1);
    CHECK_FALSE(contains(file.line(), secret));
    CHECK(masked(file.sources[0]) == filled(text, repeated("*", secret.size())));
  }
}

}  // namespace
}  // namespace trainargs
