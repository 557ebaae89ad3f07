from thirtysix.sim.stream import Stream


def test_the_stream_is_splitmix64():
    # The reference implementation's first outputs for this seed, as Rosetta Code lists them.
    stream = Stream(1234567)
    assert [stream.bits() % 2**64 for _ in range(3)] == [
        6457827717110365317,
        3203168211198807973,
        9817491932198370423,
    ]


def test_neighbouring_seeds_and_samples_share_no_numbers():
    drawn = set()
    stream = Stream()
    for seed in range(20):
        for sample in range(20):
            stream.start(seed, sample)
            drawn.update(stream.bits() for _ in range(20))
    assert len(drawn) == 20**3
