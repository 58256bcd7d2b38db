from hypothesis import given
from hypothesis import strategies as st

from glassroom.execution.plan import gather_plans, run_plan_serially


@given(st.lists(st.lists(st.lists(st.integers(), min_size=1, max_size=3), max_size=4), max_size=4))
def test_gathered_plans_each_receive_their_own_recordings(plan_batches):
    def create_plan(batches):
        results = []
        for batch in batches:
            results.append(list((yield batch)))
        return results

    class EchoHost:
        def run(self, job):
            return job

    assert (
        run_plan_serially(gather_plans([create_plan(batches) for batches in plan_batches]), EchoHost())
        == plan_batches
    )
