pytest_plugins = ["support.browser"]
