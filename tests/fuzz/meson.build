# tools/fuzz sets the compiler and its flags.
foreach name : ['pickle', 'json', 'yaml', 'shell', 'markdown']
  executable('fuzz-' + name, 'fuzz_reader.cc',
    cpp_args: '-DTRAINARGS_FUZZED_NAME="input.' + (name == 'shell' ? 'sh' : name) + '"',
    link_args: '-fsanitize=fuzzer',
    link_with: stages,
    dependencies: common)
endforeach

foreach name : ['dependencies', 'git', 'python']
  executable('fuzz-' + name, 'fuzz_' + name + '.cc',
    link_args: '-fsanitize=fuzzer',
    link_with: stages,
    dependencies: common)
endforeach
