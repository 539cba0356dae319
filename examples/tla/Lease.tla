------------------------------- MODULE Lease -------------------------------
\* A server lends a lease to one client at a time, and takes it back when it runs out.
\* A client that was paused does not know that, so the store must refuse its old token.
EXTENDS Naturals
CONSTANTS Clients, Nobody, MaxToken, Fencing
VARIABLES holder, issued, token, written

vars == <<holder, issued, token, written>>

Init == /\ holder = Nobody
        /\ issued = 0
        /\ token = [c \in Clients |-> 0]
        /\ written = 0

Acquire(c) == /\ holder = Nobody
              /\ issued < MaxToken
              /\ holder' = c
              /\ issued' = issued + 1
              /\ token' = [token EXCEPT ![c] = issued + 1]
              /\ UNCHANGED written

Expire == /\ holder # Nobody
          /\ holder' = Nobody
          /\ UNCHANGED <<issued, token, written>>

Write(c) == /\ token[c] > 0
            /\ Fencing => token[c] >= written
            /\ written' = token[c]
            /\ UNCHANGED <<holder, issued, token>>

Next == Expire \/ \E c \in Clients : Acquire(c) \/ Write(c)
Spec == Init /\ [][Next]_vars /\ WF_vars(Expire)

NoStaleWrite == [][written' >= written]_vars
LeasesEnd == holder # Nobody ~> holder = Nobody
=============================================================================
