from core.problems import Meaning

CODES = {
    "not_a_player": Meaning(403, "Only this game's players can do that."),
    "not_your_turn": Meaning(409, "Wait for your opponent's shot."),
    "already_fired": Meaning(409, "You have fired at that square. Choose another."),
    "stale_shot": Meaning(409, "That is not the number of the next shot. Read the game again."),
    "wrong_phase": Meaning(409, "The game is not at the stage for that. Check its status."),
    "game_over": Meaning(409, "This game has ended. Start another."),
    "paused": Meaning(409, "This game is paused. Wait until it is resumed."),
    "not_slow": Meaning(409, "Only a slow game takes a plan."),
    "salvo_required": Meaning(409, "This game's shots are called together. Fire them as one salvo."),
    "not_salvo": Meaning(409, "This game's shots are answered one by one. Fire each by itself."),
    "already_ready": Meaning(409, "A fleet cannot change after ready."),
    "invalid_square": Meaning(422, "Name a square by its column's letter and its row's number, like B3."),
    "illegal_fleet": Meaning(422, "The fleet breaks the rules: see `errors`."),
}
