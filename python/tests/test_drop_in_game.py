"""Every member of the drop-in's `Game`, `Power`, `Message` and `GamePhaseData`, beside the real one."""

import pytest
from side import differences

START = "game = Game('id'); france = game.powers['FRANCE']; italy = game.powers['ITALY']; "
RETREAT = (
    "game.set_units('ITALY', ['A BUR']); game.set_orders('ITALY', ['A BUR H']); "
    "game.set_orders('FRANCE', ['A PAR - BUR', 'A MAR S A PAR - BUR']); played = game.process(); "
)
WINTER = (
    "game.set_orders('FRANCE', ['A MAR - SPA', 'F BRE - MAO']); game.set_orders('GERMANY', ['A MUN - TYR']); "
    "game.process(); game.set_orders('FRANCE', ['F MAO - POR']); game.set_orders('GERMANY', ['A TYR - VIE']); "
    "game.set_orders('AUSTRIA', ['A VIE - GAL']); game.process(); "
)
TRAP = (
    "game.set_units('ITALY', ['A POR']); game.set_units('FRANCE', ['A SPA', 'F MAO']); "
    "game.set_orders('FRANCE', ['A SPA - POR', 'F MAO S A SPA - POR']); "
)
CONVOY = (
    "game.set_units('ENGLAND', ['F NTH', 'F ENG', 'A LON']); england = game.powers['ENGLAND']; "
)
OUT = "game.clear_units('ITALY'); game.clear_centers('ITALY'); "
SAY = "say = lambda **given: Message(**dict(sender='ITALY', recipient='FRANCE', phase='S1901M', message='hi') | given); "
WORKINGS = "[game.result, game.command, game.orders, game.ordered_units, game.dislodged, game.popped, game.supports, game.combat, game.convoy_paths, list(game.lost)]"
SEATS = (
    "[game.count_controlled_powers(), game.count_voted(), game.does_not_wait(), game.get_controllers(),"
    " game.get_dummy_power_names(), game.get_dummy_unordered_power_names(), game.get_expected_controls_count(),"
    " game.has_draw_vote(), game.has_expected_controls_count(), game.get_controlled_power_names('me'),"
    " [[it.does_not_wait(), it.moves_submitted(), it.is_dummy(), it.is_controlled(), it.is_controlled_by(None),"
    " game.is_dummy(it.name), game.is_controlled(it.name), str(it), it] for it in game.powers.values()]]"
)
ROLES = "[game.is_player_game(), game.is_server_game(), game.is_observer_game(), game.is_omniscient_game(), game.power, france.is_player_power(), france.is_server_power(), france.is_observer_power(), france.is_omniscient_power()]"
RULES = "[game.rules, game.no_rules, game.meta_rules, len(game.error), game.deadline, game.n_controls, sorted(str(game).splitlines())]"

KEYWORDS = [
    "map='standard', nonsense=1", "rules=[]", "rules=['NO_PRESS'], n_controls=3, deadline=5", "n_controls=3, deadline=7",
    "rules=['REAL_TIME'], n_controls=0", "phase='FALL 1905 MOVEMENT', note='x', win=3, victory=[5]", "status='active'",
    "status='x'", "deadline='x'", "deadline=-1", "n_controls=-1, rules=[]", "map_name=None, rules=None", "rules=('NO_CHECK',)",
    "outcome=['y'], phase_abbr='x', daide_port=5, observer_level='master_type', controlled_powers=['FRANCE']",
    "no_rules={'NO_PRESS'}", "meta_rules=['NO_PRESS']", "map_name='modern'", "map_name='modern', rules=[]",
]  # fmt: skip

ALIKE = [
    *(f"attempt(Game, 'id', {it})" for it in KEYWORDS),
    "[Game('id', map='standard').map.name, attempt(Game, 5), Game('').game_id, len(Game().game_id), Game.from_dict({'game_id': 'id'}), attempt(Game.from_dict, [])]",
    "[Game.rule_cache, [list(it.model) for it in (Game, Power, Message, GamePhaseData)], Game.zobrist_tables['standard']]",
    f"[{RULES} for one in Game.rule_cache[0] for other in Game.rule_cache[0] if one < other < 'O' or 'TIME' in one + other for game in [Game('id', rules=[one, other])]]",
    f"game.add_rule('PUBLIC_PRESS'); game.add_rule('REAL_TIME'); game.add_rule('NO_DIAS'); game.remove_rule('x'); {RULES}",
    "[[game.civil_disorder, game.multiple_powers_per_player, game.no_observations, game.no_press, game.power_choice, game.public_press, game.real_time, game.solitaire, game.start_master] for rule in Game.rule_cache[0] for game in [Game(rules=[rule])]]",
    "[attempt(game.set_status, 'x'), [[game.set_status(it), game.is_game_active, game.is_game_canceled, game.is_game_completed, game.is_game_forming, game.is_game_paused, game.is_game_done] for it in ('active', 'canceled', 'completed', 'paused')]]",
    "[game.is_valid_password(None), game.is_valid_password('x'), game.get_power('france'), game.has_power('france'), game.get_power(None)]",
    "import json; json.loads(game.json())",
    # Each kind of phase, whole
    *(f"{before}{look}" for before in ("", RETREAT, WINTER, OUT, OUT + "game.process(); ", RETREAT + "game.process(); ", WINTER + "game.process(); ", TRAP + "game.process(); ", WINTER + "game.draw(); ")
      for look in (SEATS, WORKINGS, "[game, game.get_order_status(), game.get_orderable_locations(), game.phase_type]", "Game.from_dict(game.to_dict())", "from_saved_game_format(to_saved_game_format(game))", "game.set_state(game.get_state()); [game, game.get_dummy_unordered_power_names()]")),
    RETREAT + "game.set_orders('ITALY', ['A BUR R GAS']); twin = Game.from_dict(game.to_dict()); [str(italy), twin.process(), twin.get_state()]",
    "game.set_orders('FRANCE', ['A PAR - BUR']); twin = Game.from_dict(game.to_dict()); [twin.process(), twin]",
    # Controllers, waiting and votes
    f"game.set_controlled('FRANCE', 'me'); game.set_controlled('FRANCE', 'me'); [attempt(game.set_controlled, 'FRANCE', 'you'), {SEATS}]",
    f"game.set_controlled('FRANCE', 'me'); france.add_token('t'); france.vote = 'yes'; france.wait = False; before = france.to_dict(); game.update_dummy_powers(['FRANCE', 'X']); [before, {SEATS}]",
    "game.update_powers_controllers({'FRANCE': 'a'}, {'FRANCE': 10**17}); italy.update_controller('b', 5); [game.get_controllers(), game.get_controllers_timestamps()['FRANCE'], list(italy.controller.values())]",
    OUT + "import random; random.seed(1); [[game.get_random_power_name() != 'ITALY' for _ in range(20)], [game.set_controlled(it, 'me') for it in game.powers], attempt(game.get_random_power_name)]",
    f"game.set_orders('FRANCE', []); game.set_orders('ITALY', ['A ROM H']); game.set_wait('ITALY', False); game.set_wait('turkey', False); game.set_wait('x', False); {SEATS}",
    *(f"game = Game('id', rules=['REAL_TIME']); game.set_controlled('FRANCE', 'me'); game.powers['FRANCE'].vote = 'yes'; {it}{SEATS}" for it in ("", "game.process(); ", "game.clear_orders(); ", "game.process(); game.set_controlled('ITALY', 'me'); ")),
    OUT + "[setattr(it, 'vote', 'yes') for it in game.powers.values() if it is not italy]; [game.has_draw_vote(), game.count_voted(), game.clear_vote(), game.count_voted()]",
    "france.add_token('a'); france.add_token('b'); france.remove_tokens(['a', 'c']); [france.tokens, france.has_token('b'), Power.compare(france, italy), Power.compare(italy, france), Power.compare(italy, italy)]",
    # Roles
    *(f"game.role = france.role = '{it}'; [{ROLES}, attempt(game.set_orders, 'FRANCE', ['A PAR H']), attempt(game.count_voted), attempt(game.new_global_message, 'x'), attempt(game.new_power_message, 'ITALY', 'x'), attempt(game.new_power_message, 'X', 'x')]" for it in ("FRANCE", "ITALY", "observer_type", "omniscient_type", "server_type")),
    "game.current_state().__enter__(); seen = [game.fixed_state, game.__enter__() is game]; game.process(); seen.append(attempt(game.__enter__)); game.set_orders('FRANCE', ['A PAR H']); [seen, game.get_orders('FRANCE'), game.is_fixed_state_unchanged(False), game.__exit__(None, None, None), game.fixed_state]",
    # Messages and phases
    SAY + "[str(say()), say().json(), say(x=1), say() == say(message='no'), say(time_sent=1) <= say(time_sent=2), hash(say(time_sent=5)), attempt(say, message=5), attempt(Message), Message.from_dict(say().to_dict())]",
    SAY + "[attempt(game.add_message, it) for it in (say(phase='F1901M'), say(phase='F1901M', time_sent=5), 'x')]",
    SAY + "[game.add_message(say(sender=it[0], recipient=it[1], time_sent=at)) for at, it in enumerate([('ITALY', 'FRANCE'), ('ITALY', 'GLOBAL'), ('FRANCE', 'TURKEY'), ('SYSTEM', 'OBSERVER'), ('SYSTEM', 'OMNISCIENT')])]; "
    "seen = [list(game.filter_messages(game.messages, *it)) for it in [['FRANCE'], ['observer_type'], ['omniscient_type'], ['server_type'], [['ITALY', 'TURKEY']], ['ITALY', 1, 3], [['observer_type']]]]; "
    "game.process(); [seen, game.get_phase_history(game_role='TURKEY'), Game.from_dict(game.to_dict())]",
    "[game.process() for _ in range(3)]; [attempt(lambda: [it.name for it in game.get_phase_history(*ends)]) for ends in [(0, 0), (5,), (-9,), (None, -2), (2, 1), ('F1901M', 'S1901M'), ('S1901R',), ('W1950A',), ('x',), (1, 'S1902M'), (None, 9)]] + [attempt(game.get_phase_from_history, 'W1901A')]",
    "game.process(); game.process(); times = [it['timestamp'] for it in game.state_history.values()]; [game.get_latest_timestamp() == times[1], [len(game.phase_history_from_timestamp(it + more)) for it in times for more in (0, 1)]]",
    "other = Game('id'); played = other.process(); game.extend_phase_history(played); [attempt(game.extend_phase_history, played), game]",
    RETREAT + "loaded = GamePhaseData.from_dict(played.to_dict()); [loaded, repr(loaded.results['A BUR']), played.json()[:25]]",
    RETREAT + "[game.get_order_status(**it) for it in [{'loc': 'STP/NC'}, {'loc': 'BEL'}, {'unit': 'F STP'}, {'unit': 'A BUR', 'power_name': 'FRANCE'}, {'power_name': 'italy'}]]",
    # A history may be changed, and a copy has its own
    "orders = game.order_history; game.process(); orders['S1901M']['FRANCE'].append('x'); game.process(); [len(orders), game.get_phase_history()]",
    "played = game.process(); played.state['note'] = 'x'; played.orders['FRANCE'].append('x'); played.results.clear(); [game, copy.deepcopy(game).get_phase_history()]",
    "game.process(); game.process(); [it.remove(it.first_key()) for it in (game.state_history, game.order_history, game.result_history, game.message_history)]; game.process(); [game.get_phase_history(), copy.deepcopy(game).get_phase_history()]",
    "game.process(); game.order_history.clear(); game.process(); [[str(it) for it in game.order_history], [str(it) for it in copy.deepcopy(game).state_history], len(copy.deepcopy(game).order_history)]",
    *(SAY + f"game.add_message(say(time_sent=1)); {RETREAT}{read}twin = copy.deepcopy(game); changed = {which}; "
      "changed.state_history.last_value()['units']['FRANCE'].clear(); changed.order_history.last_value()['FRANCE'].clear(); "
      "changed.result_history.last_value()['A BUR'].clear(); changed.message_history.last_value()[1].message = 'no'; "
      "changed.powers['FRANCE'].units.pop(); changed.rules.pop(); [game.get_phase_history(), twin.get_phase_history(), game.get_units(), twin.get_units(), game.rules, twin.rules]"
      for which in ("game", "twin") for read in ("", "game.to_dict(); ", "game = from_saved_game_format(to_saved_game_format(game)); ")),
    # Orders that are refused or unchecked
    *(WINTER + f"[game.set_orders(*it) for it in {orders}.items()]; [[it.to_dict() for it in game.powers.values()], game.get_orders(), game.process(), game.ordered_units, game.get_order_status()]" for orders in [
        {"FRANCE": ["A PAR B", "A MAR B", "F BRE B", "A BUR B"]},
        {"FRANCE": ["A PAR B", "WAIVE", "WAIVE", "WAIVE", "A MAR B"]},
        {"FRANCE": ["WAIVE", "A MAR B"], "GERMANY": ["WAIVE"]},
        {"AUSTRIA": ["A GAL D", "A BUD D"], "GERMANY": ["A MUN B", "F MUN B"], "TURKEY": ["A CON D"]},
    ]),
    RETREAT + "game.set_orders('ITALY', ['A BUR R MUN']); [italy.to_dict(), game.process()]",
    "game.add_rule('NO_CHECK'); game.set_orders('FRANCE', ['A PAR - MUN', 'A MAR - BUR', 'F BRE S A PAR - PIC']); game.set_orders('ITALY', ['A BER H', 'A ROM - VEN', 'A ROM - APU', 'F VEN H', 'F NAP - ION']); game.set_orders('ITALY', ['F NAP - LON']); [italy.to_dict(), str(italy), Game.from_dict(game.to_dict()).get_orders(), game.process(), game.ordered_units, game.get_units()]",
    "france.orders['A PAR'] = '- BUR'; italy.orders = {'A ROM': '- APU'}; [france.to_dict(), game.process(), game.get_units()]",
    WINTER + "france.adjust.append('A MAR B'); [game.get_orders(), game.process().orders, game.get_units()]",
    "game.set_orders('FRANCE', ['A PAR H']); france.civil_disorder = 1; italy.civil_disorder = 1; france.clear_orders(); [france.to_dict(), str(italy), game.process(), italy.civil_disorder]",
    CONVOY + f"game.set_orders('ENGLAND', ['F NTH C A LON - BEL', 'F ENG C A LON - BEL', 'A LON - BEL']); game.process(); {WORKINGS}",
    "game.set_orders('FRANCE', ['A PAR - BUR', 'A MAR S A PAR - BUR']); game.set_orders('GERMANY', ['A MUN - BUR', 'A BER - KIE']); game.set_orders('ITALY', ['A VEN - TRI']); game.process(); [game.supports, game.command]",
    CONVOY + "game.get_all_possible_orders(); [sorted([it[0], sorted(it[1]), sorted(it[2])] for it in game.convoy_paths_possible), sorted(sorted(it) for it in game.convoy_paths_dest['LON']['BEL'])]",
    # Positions
    "game.set_units('FRANCE', ['A NTH', 'F SPA', 'A XXX', 'A BUR']); game.set_centers('FRANCE', ['BUR', 'MUN']); game.set_units('X', 'A BEL'); game.clear_units('X'); [game.get_state(), [it.code for it in game.error]]",
    "game.set_current_phase('S1901R'); game.set_units('ITALY', ['*A BUR', '*F GAS']); game.set_units('TURKEY', ['A BEL']); game.get_state()",
    RETREAT + "state = game.get_state(); del state['retreats']; game.set_state(state); game.get_state()",
    "state = game.get_state(); [attempt(game.set_state, state | {'map': 'pure'}), game.set_state(state | {'rules': ['NO_CHECK'], 'units': {'X': []}}), game.rules]",
    ("france.homes[:] = ['BRE', 'PAR', 'BEL', 'MUN']; game.set_centers('FRANCE', ['MUN', 'BEL']); game.set_units('GERMANY', ['A BOH', 'A RUH', 'A SIL'], reset=True); game.set_units('FRANCE', ['A BUR'], reset=True); game.powers['GERMANY'].homes = ['KIE']; "
     "game.rebuild_hash(); game.process(); game.process(); game.set_orders('FRANCE', ['A BEL B', 'A MAR B']); [game.get_orderable_locations(), game.process(), game.get_state()]"),
    "game.rules.append('BUILD_ANY'); game.set_centers('FRANCE', ['BEL']); game.process(); game.process(); game.get_state()",
    "game = Game(map_name='modern'); game.remove_rule('BUILD_ANY'); game.set_centers('FRANCE', ['BEL']); game.process(); game.process(); game.get_orderable_locations('FRANCE')",
    "game.phase = 'FALL 1905 MOVEMENT'; game.phase_type = 'M'; game.win = 5; game.set_units('RUSSIA', 'A RUM'); game.process(); [game.outcome, game.process().name, [str(it) for it in game.state_history]]",
    "france.units.remove('A PAR'); game.update_hash('FRANCE', 'A', 'PAR'); [game.zobrist_hash, game.rebuild_hash(), game.build_caches(), game.clear_cache(), game.load_map(False), game.get_units()]",
    "game.phase = 'COMPLETED'; [game.is_game_done, game.phase_type, game.set_current_phase('COMPLETED'), game.phase_type]",
    "game.set_orders('FRANCE', ['A PAR H']); [game.draw(['ITALY', 'FRANCE']), game.outcome, game.get_orders()]",
    RETREAT + "france.merge(italy); [game.get_state(), game.get_orderable_locations()]",
    *(RETREAT + f"game.set_orders('ITALY', ['A BUR D'] * ({it} != 4)); italy.reinit({it}); italy.to_dict() | {{'homes': italy.homes or None}}" for it in (0, 1, 2, 4, 7)),
    "own = Power(game, 'FRANCE', nonsense=1); before = own.to_dict(); own.initialize(game); [before, own, Power.from_dict(own.to_dict()), attempt(Power)]",
    "game.set_orders('FRANCE', ['A PAR H']); twin = copy.deepcopy(france); twin.units.pop(); [twin.game, twin.units, twin.orders, twin.centers, france.units]",
    # What a program holds on to
    *(RETREAT + f"held = [italy.units, italy.centers, italy.homes, italy.influence, italy.retreats]; {it}; [held, game.get_state()]" for it in (
        "game.clear_units(); game.clear_centers()", "game.set_units('ITALY', ['A TUS'], reset=True)", "game.set_state(Game().get_state())", "game.process(); game.process()",
    )),
    SAY + "held = game.messages; game.add_message(say(time_sent=1)); game.process(); game.add_message(say(time_sent=2)); [list(held), game.get_phase_history(), game.draw(), list(held)]",
    "france.centers = {'PAR'}; game.lost = {}; game.convoy_paths_possible = game.convoy_paths_dest = None; game.process().results",
    # A game that is copied attribute by attribute, or is given another's powers
    *(start + "game.set_orders('ITALY', orders); twin = Game.__new__(Game); "
      "[setattr(twin, it, copy.deepcopy(getattr(game, it))) for it in game._slots if it not in ('map', 'renderer', 'powers')]; twin.map = game.map; twin.powers = {}; "
      "[(twin.powers.update({it.name: copy.deepcopy(it)}), setattr(twin.powers[it.name], 'game', twin)) for it in game.powers.values()]; "
      "twin.clear_cache(); [twin.process(), twin.get_state(), twin.powers['ITALY'].units, game.get_phase_data()]"
      for start in ("orders = ['A VEN - TYR']; ", RETREAT + "orders = ['A BUR R GAS']; ")),
    WINTER + "game.process(); game.set_orders('FRANCE', ['A SPA - GAS']); twin = Game('id'); twin.powers = copy.deepcopy(game.powers); [setattr(it, 'game', twin) for it in twin.powers.values()]; twin.rebuild_hash(); [twin.process().results, twin.get_state()]",
    # A board with no owners, and retreats that were loaded
    *(f"game.clear_units(); game.clear_centers(); game.set_units('FRANCE', {it}); [[game.process() for _ in range(4)], game.get_state()]" for it in ([], ["A BUR"], ["A MUN", "A BEL"])),
    *(RETREAT + f"twin = Game('id'); twin.set_state(game.get_state()); twin.set_units('GERMANY', ['*A PIC']); twin.set_orders('GERMANY', ['A PIC R BEL']); twin.set_orders('ITALY', {it}); [twin.process().results, twin.get_units()]" for it in ([], ["A BUR D"], ["A BUR R BEL"])),
    # A second call for retreats or builds
    *(start + f"game.set_orders({first}); before = [it.to_dict() for it in game.powers.values()]; game.set_orders({second}); [before, game.get_orders(), len(game.error), game.process(), game.get_units()]" for start, first, second in [
        (RETREAT, "'ITALY', ['A BUR R GAS']", "'ITALY', []"),
        (RETREAT, "'ITALY', ['A BUR R GAS']", "'ITALY', ['A BUR D'], replace=False"),
        (WINTER, "'FRANCE', ['A MAR B']", "'FRANCE', []"),
        (WINTER, "'FRANCE', ['A MAR B']", "'GERMANY', []"),
        (WINTER, "'FRANCE', ['A MAR B']", "'FRANCE', ['F MAR B'], replace=False"),
        (WINTER, "'AUSTRIA', ['A BUD D']", "'AUSTRIA', ['']"),
    ]),
    # VIA where there is no convoy, and coasts that are out of place
    *(CONVOY + f"{rule}game.set_orders('ENGLAND', ['A LVP - WAL VIA', 'F EDI - NWG VIA', 'A LON - YOR VIA']); [game.get_orders(), game.process().results, game.get_units()]" for rule in ("", "game.add_rule('NO_CHECK'); ")),
    "[game._valid_order(game.powers[power], *it, report=0) for power, *it in [('FRANCE', 'A MAR', '- SPA/SC'), ('FRANCE', 'A PAR', '- BUR VIA'), ('RUSSIA', 'F STP', '- BOT'), ('RUSSIA', 'F STP/SC', '- BOT'), ('RUSSIA', 'A MOS', 'S F STP/SC')]]",
    # Private methods that programs call
    CONVOY + "[game._valid_order(england, *it, report=0) for it in [('A LON', '- BEL'), ('A LON', '- BEL VIA'), ('F NTH', 'C A LON - BEL'), ('A LVP', 'H'), ('A LVP', 'B'), ('A LVP', '- Wales'), ('A LVP', ''), ('A PAR', 'H'), ('A LVP', '- MUN')]] + [game.error, game.get_orders()]",
    WINTER + "[game._valid_order(france, 'A PAR', 'H'), game._valid_order(france, 'A MAR', 'B'), bool(game.error), game._build_sites(france), game._build_limit(france), game._build_sites(italy), list(game._calculate_victory_score().values())]",
    "[game._phase_abbr(), game._phase_abbr('FALL 1905 RETREATS'), game._find_next_phase('M', 1), game._find_previous_phase(), str(game._phase_wrapper_type('S1901M'))]",
    # A subclass with a model of its own
    ("parsing = __import__(Game.__module__.replace('engine.game', 'utils.parsing'), fromlist=['*']); "
     "Own = type('Own', (Game,), {'__slots__': ['points'], 'model': parsing.update_model(Game.model, {'points': parsing.DefaultValueType(int, 3)})}); "
     "own = Own('id', points=5); own.process(); [Own().points, Own.from_dict(own.to_dict()), type(copy.deepcopy(own)).__name__, copy.deepcopy(own).points]"),
]  # fmt: skip


@pytest.mark.parametrize("code", ALIKE, ids=lambda it: f"{it[:30]}...{it[-30:]}")
def test_alike(ours, peer, code):
    assert not differences(ours(START + code), peer(START + code))
