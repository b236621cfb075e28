# Only the parser.
project('yaml-cpp', 'cpp', version: '0.7.0')

sources = []
foreach name : ['depthguard', 'directives', 'exceptions', 'exp', 'null', 'parser', 'regex_yaml',
                'scanner', 'scanscalar', 'scantag', 'scantoken', 'simplekey', 'singledocparser',
                'stream', 'tag']
  sources += 'src' / name + '.cpp'
endforeach

defines = ['-DYAML_CPP_STATIC_DEFINE']
yaml_cpp_dep = declare_dependency(
  include_directories: 'include',
  compile_args: defines,
  link_with: static_library('yaml-cpp', sources,
    include_directories: 'include',
    cpp_args: defines + ['-w']))
