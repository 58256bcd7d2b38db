from graphlib import TopologicalSorter

import grimp


def test_no_module_is_in_an_import_cycle():
    """import-linter compares siblings only, so it misses a cycle through a package's `__init__.py`."""
    graph = grimp.build_graph("glassroom", "glassroom_widgets", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "glassroom.checking.api" in imports["glassroom"]  # A lazy import counts too.
    assert set(TopologicalSorter(imports).static_order()) == graph.modules
