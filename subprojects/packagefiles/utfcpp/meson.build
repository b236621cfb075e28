project('utfcpp', version: '3.2.3')

utfcpp_dep = declare_dependency(include_directories: 'source')
