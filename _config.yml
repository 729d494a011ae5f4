title: Feedforward Neural Networks
author: ""
logo: tools/sphinx_ext/static/logo.svg
only_build_toc_files: true
exclude_patterns: [".*", _build, node_modules, "**.ipynb_checkpoints", tools, docs, tests, translations]

# false leaves the exercises' solutions out of the site, its downloads and the PDF.
fnn_solutions: true
# [] builds the site in English alone.
fnn_translations: [zh_CN]

execute:
  # The cache is keyed on a notebook's own code, so it would miss a change to fnn_lib.
  execute_notebooks: force
  timeout: 600

parse:
  myst_enable_extensions: [amsmath, dollarmath]

sphinx:
  local_extensions:
    tools.sphinx_ext: .
  config:
    # Jupyter Book's list without sphinx_thebe, which logs an error on every page even when off.
    extensions:
      - myst_nb
      - jupyter_book
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_external_toc
      - sphinx_togglebutton
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - tools.sphinx_ext
    project: Feedforward Neural Networks
    language: en
    myst_heading_anchors: 3
    # A teacher's notebook may skip heading levels, and name a kernel that only her computer has.
    suppress_warnings: [myst.header]
    nb_kernel_rgx_aliases: {".*": python3}
    nb_execution_raise_on_error: true
    nb_merge_streams: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    numfig_format:
      figure: Figure %s
    default_role: code
    add_module_names: false
    autodoc_member_order: bysource
    autodoc_typehints: none
    autodoc_preserve_defaults: true
    napoleon_preprocess_types: true  # choices become code, whose quotes stay straight
    napoleon_use_ivar: true
    napoleon_use_param: false
    strip_signature_backslash: true  # keeps the last underscore of an attribute such as classes_
    toc_object_entries_show_parents: hide
    html_favicon: tools/sphinx_ext/static/logo.svg
    html_show_copyright: false
    html_copy_source: false
    html_context:
      default_mode: auto
    html_theme_options:
      logo:
        text: Feedforward Neural Networks
        alt_text: ""
      back_to_top_button: false
      # Sphinx's shortcut would take "/" from the code editors. The theme's Ctrl+K remains.
      enable_search_shortcuts: false
      home_page_in_toc: true
      navbar_persistent: []
      search_bar_text: Search the book
      use_download_button: false
      use_fullscreen_button: false
      article_header_start: [toggle-primary-sidebar.html, book-title.html]
      article_header_end: [notebook-links.html, language-switch.html, article-header-buttons.html]
      footer_content_items: [book-footer.html]
      pygments_light_style: a11y-high-contrast-light
      pygments_dark_style: a11y-high-contrast-dark
    templates_path: [tools/sphinx_ext/templates]
