{# One image file, on a page of its own size. #}
#set page(width: auto, height: auto, margin: 0pt, fill: none)
#set text(font: ({% for family in families %}{{ family | quoted }}, {% endfor %}))
#image("/image.{{ format }}", width: {{ width }}pt, page: {{ page }})
