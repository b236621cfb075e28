generated += {'report': [custom_target('page',
  input: ['../../packaging/page_template.py', 'page.html'],
  output: 'page_template.h',
  command: [find_program('python3'), '-B', '@INPUT0@', '@INPUT1@', '@OUTPUT@'])]}
