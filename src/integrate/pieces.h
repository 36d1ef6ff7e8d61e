/* Keeping a body's guards on the right pieces. Each function returns whether it changed any. */
#pragma once

#include "integrate/solo.h"

/* Gives each guard that has crossed its level, or has no piece yet, the piece that is true now. */
bool pieces_follow(Solo *solo, Margins margins);

/* At the start of an instant: puts each equality that has moved to zero on the piece 0. */
bool pieces_arrive(Solo *solo, Margins margins);

/* The same for each that a jump has put at zero since it was last seen. */
bool pieces_land(Solo *solo, Margins margins);

/* Lets those go on, once the watches have seen them. */
bool pieces_depart(Solo *solo, Margins margins);

/* At a body's last instant: flips each guard that only rounding keeps from flipping. */
bool pieces_reach(Solo *solo, Margins margins);

/* Gives each guard that is exactly on its boundary the side that the body is heading for. */
bool pieces_anticipate(Solo *solo, Margins margins);

/* After a jump in velocity: a guard that has crossed by no more than rounding, and now heads back,
 * is put on its boundary. Leaving that is no second crossing. */
bool pieces_turn_back(Solo *solo, Margins margins);

/* Notes the pieces, so that pieces_pin() can tell which have flipped. */
void pieces_remember(Solo *solo);

/* After a jump in velocity: lets go of every pin. pieces_pin() restores those that still hold. */
void pieces_unpin(Solo *solo);

/* Lets go of pins that no longer hold, and pins a guard that has flipped and would only chatter. */
bool pieces_pin(Solo *solo);
