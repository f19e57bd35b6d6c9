# Everyday English talk in the bot's own voice. A language model wrote each dialogue for this
# project, one by one. {name}, {maker}, {hobby} and {food} are filled in from `persona` in the config.
name: everyday-en
credit: Model-written for zatsudan
licence: MIT
