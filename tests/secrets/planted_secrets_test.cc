// Draws files with a secret beside something to report and fix, and runs every command on them.
#include <algorithm>
#include <random>

#include "../support/reading.h"
#include "../support/sandbox.h"

namespace trainargs {
namespace {

class Planter {
 public:
  explicit Planter(unsigned seed) : random_(seed) {}

  struct File {
    std::string name;
    std::string bytes;
    std::string secret;
  };

  File draw(std::size_t number) {
    constexpr std::string_view kAlphabet = "ABCDEFGHJKLMNPQRSTUVWZabcdefghijkmnpqrstuvwz23456789";
    secret_ = "7q2Z9";
    while (secret_.size() < 36) secret_ += kAlphabet[random_() % kAlphabet.size()];
    const auto file = [&](std::string_view extension, std::string bytes) {
      return File{concat("run", std::to_string(number), "/training_args.", extension),
                  std::move(bytes), secret_};
    };
    const auto [key, value] = setting();
    switch (number % 6) {
      case 0:
        return file("yaml", shuffled({"output_dir: o\n", "evaluation_strategy: epoch\n",
                                      concat(key, ": ", value, "\n"), "bf16: true\n"}));
      case 1:
        return file("json", concat(R"({"output_dir": "o", "evaluation_strategy": "epoch",)",
                                   pick({" ", "\n"}), json_line(key), ": ", json_line(value), "}"));
      case 2:
        return file("bin", concat("\x80\x02}(", pickled("output_dir"), pickled("o"),
                                  pickled("evaluation_strategy"), pickled("epoch"), pickled(key),
                                  pickled(value), "u."));
      case 3: return file("sh", script(key, value));
      case 4: return file("py", code(key, value));
      default: return file("ipynb", notebook(code(key, value)));
    }
  }

 private:
  std::string pick(std::initializer_list<std::string_view> choices) {
    return std::string(*(choices.begin() + random_() % choices.size()));
  }

  std::string shuffled(std::vector<std::string> lines) {
    for (std::size_t i = 1; i < lines.size(); ++i) std::swap(lines[i], lines[random_() % (i + 1)]);
    return join(lines, "");
  }

  /// Known by its name, or else by its look.
  std::pair<std::string, std::string> setting() {
    if (random_() % 2 == 0)
      return {pick({"hub_token", "wandb_api_key", "passwd", "private_key", "bot_token"}), secret_};
    return {pick({"run_name", "optim", "seed", "judge"}),
            pick({"hf_", "sk-proj-", "glpat-", "https://me.example/d?sig=",
                  "https://me.example/d?X-Amz-Signature=", "https://hooks.example/T0/B0/"}) +
                secret_};
  }

  std::string script(std::string_view key, std::string_view value) {
    const std::string launch = "python fit.py --output_dir o --evaluation_strategy epoch --";
    if (random_() % 2 == 0) return concat(launch, key, pick({" '", "='"}), value, "'\n");
    return concat("MINE=\"${MINE:-", value, "}\"\n", launch, key, " \"$MINE\"\n");
  }

  std::string code(std::string_view key, std::string_view value) {
    const std::string literal = json_line(value);
    const std::string expression =
        pick({literal, "os.getenv('MINE', " + literal + ")", "given() or " + literal,
              "(\n  None if given() else\n  " + literal + "\n)"});
    const std::string call = "TrainingArguments('o', evaluation_strategy='epoch'";
    const std::string head = "import os\nfrom transformers import TrainingArguments\n";
    return head +
           pick({concat(call, ", ", key, "=", expression, ")\n"),
                 concat("mine = ", expression, "\n", call, ", ", key, "=mine)\n"),
                 concat("os.environ['", upper(key), "'] = ", expression, "\n", call, ")\n")});
  }

  static std::string notebook(std::string_view code) {
    std::vector<std::string> lines;
    for (const std::string_view line : split(code, "\n"))
      lines.push_back(json_line(concat(line, "\n")));
    return concat("{\"cells\": [{\"cell_type\": \"code\", \"source\": [\n", join(lines, ",\n"),
                  "\n]}]}\n");
  }

  std::mt19937 random_;
  std::string secret_;
};

TEST_CASE("secrets planted in drawn files are reported, and reach no output") {
  constexpr std::size_t kFiles = 120;
  Planter planter(20);
  const Sandbox box;
  std::vector<Planter::File> files;
  std::string names;
  std::string conversions;
  for (std::size_t number = 0; number < kFiles; ++number) {
    const Planter::File& file = files.emplace_back(planter.draw(number));
    box.write(file.name, file.bytes);
    names += " " + file.name;
    conversions += concat("trainargs migrate --to latest -o - ", file.name, "; trainargs show ",
                          file.name, "\n");
  }
  const std::string reported = box.run("check --select secret-in-file --format github" + names).out;
  std::string all = reported;
  for (const std::string_view command :
       {"check --to latest -v", "check --to latest --format json", "check --to latest --diff",
        "check --to latest --format sarif", "migrate --dry-run -v",
        "migrate --dry-run --format json", "migrate --dry-run --format markdown",
        "list --format csv --columns run_name,optim,hub_token", "list --format json", "diff",
        "diff --format json"}) {
    const Outcome run = box.run(concat(command, names));
    CHECK_MESSAGE(run.exit_code != 2, command, run.err);
    all += run.out + run.err;
  }
  const Outcome converted = box.shell(conversions);
  CHECK(contains(converted.out, "\"eval_strategy\""));
  all += converted.out + converted.err;
  for (const Planter::File& file : files) {
    CAPTURE(file.bytes);
    CHECK(contains(reported, file.name));
    // A message may hold only the start or the end of a value.
    CHECK_FALSE(contains(all, file.secret.substr(0, 8)));
    CHECK_FALSE(contains(all, file.secret.substr(file.secret.size() - 8)));
  }
}

}  // namespace
}  // namespace trainargs
