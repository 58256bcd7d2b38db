"""Keep a rewritten shader within ANGLE's limit on the depth of its syntax tree.

Each site adds a call around an expression. With all of them, a sum of 130 terms, which compiles as
written, would fail with "Expression too complex".
"""

from collections import defaultdict

from .analysis import Shader
from .rounding import RewriteSite
from .syntax import Expression, Statement

# ANGLE allows 256 levels. The rest are reserved for the enclosing function and the other rewrites.
MAX_REWRITTEN_DEPTH = 244
# A node has at most three sites, so no shallower function can reach `MAX_REWRITTEN_DEPTH`.
_MIN_AFFECTED_DEPTH = MAX_REWRITTEN_DEPTH // 4


def _compute_heights(root: Expression) -> dict[Expression, int]:
    """Return the depth of each subtree as ANGLE counts it: parentheses are no level, and a constant is one."""
    heights: dict[Expression, int] = {}
    for node in reversed(list(root.walk())):
        operand_height = 0 if node.is_constant else max(map(heights.__getitem__, node.operands), default=0)
        heights[node] = operand_height + (node.kind != "group")
    return heights


def _list_root_expressions(body: Statement) -> list[tuple[Expression, int]]:
    """Return each root expression of `body`, with the number of statement levels above it."""
    roots: list[tuple[Expression, int]] = []
    pending = [(body, 1)]
    while pending:
        statement, depth = pending.pop()
        roots += ((root, depth + bool(statement.declarations)) for root in statement.get_root_expressions())
        for child in statement.children:
            # ANGLE puts a branch in a block, and loop bounding does the same to a loop body.
            has_extra_block = statement.is_loop or "block" not in (statement.kind, child.kind)
            pending.append((child, depth + 1 + has_extra_block))
    return roots


def limit_site_depth(shader: Shader, sites: list[RewriteSite]) -> list[RewriteSite]:
    """Return `sites` without the innermost ones of each expression that would become too deep."""
    bodies = [
        function.body
        for function in shader.functions
        if function.body and function.body.depth > _MIN_AFFECTED_DEPTH
    ]
    if not bodies:
        return sites
    sites_by_node = defaultdict[Expression, list[RewriteSite]](list)
    for site in sites:
        sites_by_node[site.node].append(site)
    omitted_sites: set[RewriteSite] = set()
    for root, root_depth in (pair for body in bodies for pair in _list_root_expressions(body)):
        heights, pending = _compute_heights(root), [(root, root_depth)]
        while pending:
            node, depth = pending.pop()
            node_sites = sites_by_node.get(node, [])
            if depth + len(node_sites) + heights[node] > MAX_REWRITTEN_DEPTH:
                omitted_sites.update(node_sites)
            else:
                depth += len(node_sites)
            pending += ((operand, depth + (node.kind != "group")) for operand in node.operands)
    return [site for site in sites if site not in omitted_sites]
