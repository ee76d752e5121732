from tests.support.referee import compare_with_openspiel


def test_the_engine_agrees_with_openspiel_on_every_shot_of_60_games():
    compare_with_openspiel(games=60)
