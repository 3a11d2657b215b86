title: The Komorebi course
author: the Komorebi course's contributors
copyright: "2026"
logo: book/_static/logo.svg
exclude_patterns: [".*", build, dist, runtime, tests, widgets]

execute:
  execute_notebooks: cache # "auto" would skip notebooks that have stored outputs
  timeout: 120

parse:
  # No dollarmath: MathJax would come from a CDN.
  myst_enable_extensions: [attrs_block, colon_fence, deflist]

html:
  favicon: book/_static/logo.svg

sphinx:
  extra_extensions: [sphinxarg.ext]
  local_extensions:
    komorebi_book: book/_ext
  config:
    include_patterns: ["book/**", "lessons/**"]
    myst_heading_anchors: 3
    autodoc_default_options: { members: true, member-order: bysource }
    autodoc_inherit_docstrings: false
    autodoc_typehints: none
    toc_object_entries_show_parents: hide
    sphinxarg_full_subcommand_name: true
    smartquotes_action: qe # no dashes: a flag's two hyphens must stay two
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    nb_execution_show_tb: true
    nb_ipywidgets_js: {} # the stock widget manager comes from a CDN
    nb_mime_priority_overrides: [[html, application/vnd.jupyter.widget-view+json, null]]
    html_static_path: [book/_static]
    html_css_files: [book.css]
    html_js_files: [names.js, pictures.js, sidebar.js, tables.js]
    html_context: { default_mode: auto } # left empty, the theme logs an error
    html_show_search_summary: false # summaries are fetched, which file:// forbids
    html_theme_options:
      logo: { text: The Komorebi course, alt_text: "" }
      navbar_persistent: [] # or a second header appears, and takes over the menu buttons
      home_page_in_toc: true
      use_download_button: false # its notebook would come without the pictures
      use_fullscreen_button: false
      back_to_top_button: false # it would float over the foot of a view
      pygments_light_style: github-light-colorblind
      pygments_dark_style: github-dark-colorblind
      footer_content_items: [extra-footer.html]
      extra_footer: Free to use and to teach from, under the Apache 2.0 licence.
