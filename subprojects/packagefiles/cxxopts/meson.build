project('cxxopts', version: '3.1.1')

cxxopts_dep = declare_dependency(include_directories: 'include')
