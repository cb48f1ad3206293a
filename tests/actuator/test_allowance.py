"""How many jobs run at once, on a machine and an app that are only figures."""

import pytest

from appwalker.runtime.cores import Load, Quota, quota
from appwalker_services.actuator.allowance import Allowance


def counts(
    cores_a_job, answer_s=lambda jobs: 0.01, cores=2, own_a_job=0.0, most=8, work=99, megabytes=lambda *_: 0
):
    """The allowance at each of a minute's ticks."""
    allowance, seen = Allowance(most), []
    for tick in range(300):
        busy = min(allowance.jobs, work)
        load = Load(max(0, cores - busy * cores_a_job(tick)), busy * own_a_job, megabytes(busy, tick))
        seen.append(allowance.adjust(tick * 0.2, busy, load, [answer_s(busy)]))
    return seen


def test_a_quick_app_on_two_cores_gets_two():
    assert set(counts(lambda _: 0.9)) == {2}


@pytest.mark.parametrize("most", [1, 2, 8])
def test_a_slow_app_gets_more_up_to_the_cap(most):
    assert max(counts(lambda _: 0.1, lambda _: 0.3, most=most)) == most


def test_it_gives_back_what_it_took_while_jobs_only_waited():
    seen = counts(lambda tick: 0.1 if tick < 100 else 1)
    assert (seen[99], seen[-1]) == (8, 2)


def test_heavy_pages_get_fewer_and_fewer_still_as_they_grow():
    seen = counts(lambda _: 0.1, megabytes=lambda jobs, tick: 400 + jobs * (150 if tick < 100 else 300))
    assert (max(seen), seen[-1]) == (4, 2)


def test_it_does_not_grow_without_work():
    assert set(counts(lambda _: 0.1, work=1)) == {2}


def test_a_server_that_answers_one_by_one_is_not_crowded():
    assert max(counts(lambda _: 0.1, lambda jobs: jobs * 0.5)) == 4


def test_idle_cores_are_no_use_once_python_fills_its_own():
    assert counts(lambda _: 0.9, cores=32, own_a_job=0.2, most=32)[-1] == 5


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"cpu.max": "150000 100000\n", "cpu.stat": "usage_usec 2000000\nuser_usec 5\n"}, Quota(1.5, 2)),
        ({"cpu.max": "max 100000\n", "cpu.stat": "usage_usec 1\n"}, None),
        ({"cpu/cpu.cfs_quota_us": "50000", "cpu/cpu.cfs_period_us": "100000"}, Quota(0.5, 3)),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, None),
        ({}, None),
    ],
)
def test_a_containers_quota_is_read(tmp_path, files, expected):
    for name, text in (files | {"cpuacct/cpuacct.usage": "3000000000"}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert quota(tmp_path) == expected
