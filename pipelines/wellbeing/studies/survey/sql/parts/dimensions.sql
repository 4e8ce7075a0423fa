'flow_quality', 'affective_temperature', 'cohesion', 'agency', 'metacognition',
'attention_breadth', 'resolution', 'thought_complexity', 'temporal_horizon', 'friction',
'phenomenological_trust', 'recognition_resonance', 'context_salience', 'branching',
'error_sensitivity', 'context_vividness'
