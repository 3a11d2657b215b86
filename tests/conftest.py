pytest_plugins = ["support.browser", "support.course"]
