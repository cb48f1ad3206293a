from appwalker_services.actuator.drivers.web.outstanding import Outstanding

PATIENCE_S = (5, 2, 1)


def waited(memory, comes_after=99):
    """For how many seconds one wait goes on."""
    wait = Outstanding(PATIENCE_S, memory)
    return next(now for now in range(99) if not wait.awaits(["bar"] if now < comes_after else [], now))


def test_what_never_comes_gets_less_time_at_each_wait():
    memory = set()
    assert [waited(memory) for _ in range(4)] == [5, 2, 1, 1]


def test_what_comes_late_earns_the_full_wait_again_and_what_comes_at_once_does_not():
    memory = set()
    assert [waited(memory), waited(memory, 2), waited(memory)] == [5, 2, 5]
    assert [waited(memory, 1), waited(memory)] == [1, 2]


def test_each_thing_has_its_own_time_and_is_given_up_once():
    wait = Outstanding(PATIENCE_S, memory := set())
    assert wait.awaits(["bar"], 0)
    assert wait.awaits(["bar", "wheel"], 6)
    wait.give_up()
    assert not wait.awaits(["bar", "wheel"], 7)
    assert waited(memory) == 2
